//! A folder with the data sets in it, and runs of the command there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let datasets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../datasets");
        for name in ["mtcars.csv", "penguins.csv", "wdbc.csv", "http_speed.csv"] {
            fs::copy(datasets.join(name), folder.path(name)).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The command with the arguments of `line`, in which single quotes group words.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fitcheck"));
        for (index, part) in line.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    pub(crate) fn pipe(&self, input: &str, line: &str) -> Run {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn text(&self, line: &str) -> String {
        self.run(line).succeeds().out
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        let object: Value = serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap();
        assert!(object["n"].is_u64() && object["warnings"].is_array(), "{object}");
        object
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    /// Asserts status 2, no result, and a message that has these phrases and none meant for Rust.
    #[track_caller]
    pub(crate) fn fails_with(&self, phrases: &[&str]) {
        assert_eq!((self.status, &*self.out), (Some(2), ""), "{}", self.err);
        assert_says(&self.err, phrases);
        for jargon in ["Rust", "index", "panicked", "pipeline"] {
            assert!(!self.err.contains(jargon), "{}", self.err);
        }
    }
}

/// Asserts that `text` has each phrase, however its columns are padded.
#[track_caller]
pub(crate) fn assert_says(text: &str, phrases: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(words.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

/// Asserts that `found` holds all that the reference called `name` does.
#[track_caller]
pub(crate) fn assert_matches(found: &Value, name: &str, tolerance: f64) {
    let all: Value = serde_json::from_str(include_str!("fixtures/expected.json")).unwrap();
    compare(found, all.get(name).unwrap(), name, tolerance);
}

#[track_caller]
fn compare(found: &Value, expected: &Value, at: &str, tolerance: f64) {
    match expected {
        Value::Object(fields) => {
            for (key, expected) in fields {
                let Some(found) = found.get(key) else { panic!("{at} has no {key}") };
                compare(found, expected, &format!("{at}.{key}"), tolerance);
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{at}");
            for (index, expected) in items.iter().enumerate() {
                compare(&found[index], expected, &format!("{at}[{index}]"), tolerance);
            }
        }
        Value::Number(number) => {
            let (found, expected) = (found.as_f64().unwrap_or(f64::NAN), number.as_f64().unwrap());
            let is_close = (found - expected).abs() <= tolerance * expected.abs();
            assert!(is_close, "{at}: {found}, not {expected}");
        }
        _ => assert_eq!(found, expected, "{at}"),
    }
}

/// For closed forms, which differ by rounding alone.
pub(crate) const EXACT: f64 = 1e-9;
/// For logistic fits, which promise coefficients within 1e-6 of the optimum.
pub(crate) const ITERATED: f64 = 1e-6;
