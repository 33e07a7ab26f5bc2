//! All that is printed: reports on standard output, progress and errors on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::advice;
use crate::report::{Report, Status};

/// Work that ends sooner than this never shows a bar.
const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 1000;

pub struct Console {
    pub is_json: bool,
    bar: ProgressBar,
    has_lost_output: AtomicBool,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
        if io::stderr().is_terminal() {
            let bar = bar.clone();
            std::thread::spawn(move || {
                std::thread::sleep(PATIENCE);
                if let Ok(style) =
                    ProgressStyle::with_template("{spinner} {msg:9} {bar:40} {elapsed}")
                {
                    bar.set_style(style);
                }
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            });
        }
        Self { is_json, bar, has_lost_output: AtomicBool::new(false) }
    }

    pub fn bar(&self) -> Bar {
        Bar(self.bar.clone())
    }

    /// Prints a report, and passes its status on.
    pub fn report(&self, report: &Report) -> Status {
        let text = if self.is_json { report.json() + "\n" } else { report.summary() };
        if report.is_piped() {
            let _ = self.bar.suspend(|| io::stderr().write_all(text.as_bytes()));
        } else {
            self.print(&text);
        }
        self.complain(report.complaints());
        report.status()
    }

    /// Prints a report as one line among many.
    pub fn report_briefly(&self, report: &Report) -> Status {
        self.print(&(if self.is_json { report.json() } else { report.headline() } + "\n"));
        self.complain(report.complaints());
        report.status()
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.complain(&[explained(error)]);
    }

    pub fn print(&self, text: &str) {
        match self.bar.suspend(|| io::stdout().write_all(text.as_bytes())) {
            // Whoever closed the pipe has read all that they want.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.has_lost_output.store(true, Ordering::Relaxed);
                self.complain(&[format!("cannot write to standard output: {error}")]);
            }
            _ => {}
        }
    }

    fn complain(&self, complaints: &[String]) {
        for complaint in complaints {
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "isofront: {complaint}"));
        }
    }

    pub fn finish(&self) -> Status {
        self.bar.finish_and_clear();
        if self.has_lost_output.load(Ordering::Relaxed) { Status::BadInput } else { Status::Done }
    }
}

/// An error with its causes, and what to do about it.
pub fn explained(error: &anyhow::Error) -> String {
    let advice = error.chain().find_map(|cause| advice::for_error(cause.downcast_ref()?));
    advice.map_or_else(|| format!("{error:#}"), |advice| format!("{error:#}\n  hint: {advice}"))
}

/// The progress bar, or a stand-in that shows nothing.
#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    pub fn begin(&self, stage: &'static str) {
        self.0.set_message(stage);
        self.0.set_position(0);
    }

    pub fn callback(&self) -> impl Fn(f64) + Send + Sync + use<> {
        let bar = self.0.clone();
        move |share| bar.set_position((share * STEPS as f64) as u64)
    }
}
