//! `lessons FIRST_SEED`: writes lessons to standard output until it is closed.

use std::error::Error;
use std::io::{Write, stdout};

use mazegen::Lesson;

fn main() -> Result<(), Box<dyn Error>> {
    let first: u64 = std::env::args().nth(1).ok_or("usage: lessons FIRST_SEED")?.parse()?;
    for lesson in (first..).map(Lesson::new) {
        let parts = [
            lesson.picture.as_flattened(),
            lesson.fine.as_flattened(),
            lesson.coarse.as_flattened(),
        ];
        if stdout().write_all(&parts.concat()).is_err() {
            break;
        }
    }
    Ok(())
}
