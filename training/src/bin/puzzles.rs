//! `puzzles FOLDER COUNT FIRST_SEED`: writes whole pictures, and their answers in `labels.jsonl`.

use std::error::Error;
use std::path::Path;

use mazegen::Puzzle;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, count, first] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: puzzles FOLDER COUNT FIRST_SEED".into());
    };
    let (folder, mut labels) = (Path::new(folder), String::new());
    std::fs::create_dir_all(folder)?;
    for seed in (first.parse()?..).take(count.parse()?) {
        let Puzzle { picture, mut label, .. } = Puzzle::random(seed);
        label.file = format!("{seed}.png");
        picture.save(folder.join(&label.file))?;
        labels += &(serde_json::to_string(&label)? + "\n");
    }
    Ok(std::fs::write(folder.join("labels.jsonl"), labels)?)
}
