//! A progress bar that appears on a terminal once the work has taken a second.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const UNCOUNTED: &str = "{spinner} {msg} ({elapsed})";
const COUNTED: &str = "{spinner} Fitting {bar:30} {pos}/{len} ({elapsed})";

pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn start(doing: &'static str) -> Self {
        let progress = Self(ProgressBar::hidden());
        progress.describe(doing);
        if io::stderr().is_terminal() {
            let bar = progress.0.clone();
            thread::spawn(move || {
                thread::sleep(PATIENCE);
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while !bar.is_finished() {
                    bar.tick();
                    thread::sleep(TICK);
                }
            });
        }
        progress
    }

    /// Names work whose length is unknown.
    pub(crate) fn describe(&self, doing: &'static str) {
        self.0.set_style(style(UNCOUNTED));
        self.0.set_message(doing);
    }

    /// Takes the number of fits done and their total.
    pub(crate) fn counter(&self) -> impl Fn(usize, usize) + Send + Sync + '_ {
        |done, total| {
            if self.0.length() != Some(total as u64) {
                self.0.set_length(total as u64);
                self.0.set_style(style(COUNTED));
            }
            self.0.set_position(done as u64);
        }
    }

    /// Clears the bar for good.
    pub(crate) fn finish(&self) {
        if !self.0.is_finished() {
            self.0.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
