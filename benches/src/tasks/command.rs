//! The command as a whole process, reading its file.

use std::path::PathBuf;
use std::process::Command;

use fitcheck::{Error, ErrorKind, Result};
use serde_json::Value;

use super::Answer;
use crate::{Inputs, root};

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let failed = |problem| Error::new(ErrorKind::Io, problem, "run it by hand to see why");
    let output = command.output().map_err(|cause| failed(format!("{command:?}: {cause}")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(failed(format!("{command:?} failed"))),
    }
}

fn build() -> Result<PathBuf> {
    let (mut cargo, target) = (Command::new(env!("CARGO")), root().join("target"));
    cargo.args(["build", "--release", "--workspace", "--bin", "fitcheck", "--target-dir"]);
    output_of(cargo.arg(&target).current_dir(root()))?;
    Ok(target.join("release/fitcheck"))
}

/// What `fitcheck NAME FILE FLAGS --json` prints at `pointer`, where `*` stands for every item.
fn run(inputs: &Inputs, name: &str, flags: &[&str], pointer: &str) -> Answer {
    let mut command = Command::new(inputs.prepared(build)?);
    let json = output_of(command.arg(name).arg(&inputs.file).args(flags).arg("--json"))?;
    let json: Value = serde_json::from_slice(&json).unwrap_or_default();
    let (list, field) = pointer.split_once("/*").unwrap_or((pointer, ""));
    let found = json.pointer(list).unwrap_or_default();
    let items = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
    let number = |item: &Value| item.pointer(field).and_then(Value::as_f64).unwrap_or(f64::NAN);
    Ok(items.iter().map(number).collect())
}

pub(crate) fn command_lm(inputs: &Inputs) -> Answer {
    run(inputs, "lm", &["y ~ ."], "/terms/*/estimate")
}

pub(crate) fn command_logit(inputs: &Inputs) -> Answer {
    run(inputs, "logit", &["y ~ ."], "/terms/*/estimate")
}

pub(crate) fn command_qq(inputs: &Inputs) -> Answer {
    run(inputs, "qq", &["--column", "y"], "/slope")
}

pub(crate) fn command_pca(inputs: &Inputs) -> Answer {
    run(inputs, "pca", &["--scale"], "/explained_variance_ratio/*")
}

pub(crate) fn command_cv(inputs: &Inputs) -> Answer {
    let metric = if inputs.has_classes() { "accuracy" } else { "rmse" };
    run(inputs, "cv", &["y ~ ."], &format!("/metrics/{metric}/mean"))
}

pub(crate) fn command_curve(inputs: &Inputs) -> Answer {
    run(inputs, "curve", &["y ~ ."], "/test_mean/*")
}

pub(crate) fn command_tune(inputs: &Inputs) -> Answer {
    run(inputs, "tune", &["y ~ .", "--pca", "2,5,10"], "/candidates/*/mean")
}

pub(crate) fn command_check(inputs: &Inputs) -> Answer {
    run(inputs, "check", &["y ~ ."], "/n")
}

pub(crate) fn command_predict(inputs: &Inputs) -> Answer {
    let model = inputs.file.with_extension("json");
    let program = inputs.prepared(|| {
        fitcheck::prelude::lm("y ~ .", &inputs.table)?.save(&model)?;
        build()
    })?;
    let csv = output_of(Command::new(program).arg("predict").arg(model).arg(&inputs.file))?;
    let first = csv.split(|&byte| byte == b'\n').nth(1).unwrap_or_default();
    Ok(vec![String::from_utf8_lossy(first).parse().unwrap_or(f64::NAN)])
}
