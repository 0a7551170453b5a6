//! What every command's output has in common.

use std::io;

use serde_json::json;

use crate::harness::{Folder, Run, assert_says};

/// Each command on the penguins, of which lines 5 and 273 have no measurements.
const EVERY_COMMAND: [&str; 10] = [
    "lm penguins.csv 'body_mass_g ~ bill_depth_mm'",
    "logit penguins.csv 'year > 2007 ~ bill_depth_mm'",
    "cv penguins.csv 'species ~ bill_depth_mm'",
    "cv penguins.csv 'body_mass_g ~ species' 'body_mass_g ~ bill_depth_mm'",
    "curve penguins.csv 'body_mass_g ~ bill_depth_mm' --sizes 3",
    "tune penguins.csv 'body_mass_g ~ bill_depth_mm' --alpha 0,1",
    "qq penguins.csv --column bill_depth_mm",
    "pca penguins.csv --columns bill_depth_mm,year",
    "predict m.json penguins.csv",
    "check penguins.csv 'body_mass_g ~ bill_depth_mm'",
];

fn with_model() -> Folder {
    let folder = Folder::new();
    folder.text("lm penguins.csv 'body_mass_g ~ bill_depth_mm' --save m.json");
    folder
}

#[test]
fn every_form_of_output_tells_of_dropped_rows() {
    let folder = with_model();
    for line in EVERY_COMMAND {
        let run = folder.run(&format!("{line} --plot p.svg")).succeeds();
        assert_says(&run.err, &["warning:", "2 of 344 rows", "2 in bill_depth_mm", "lines 5, 273"]);
        assert!(!run.err.contains("bill_length_mm"), "an unused column is blamed: {}", run.err);
        assert_says(&folder.read("p.svg"), &["2 of 344 rows"]);
        if !line.starts_with("predict") {
            assert_says(&run.out, &["2 of 344 rows"]);
        }
        let result = folder.json(line);
        assert_eq!(result["n"], 342, "{line}");
        assert_eq!(result["warnings"][0]["kind"], "dropped_rows", "{line}");
        assert_eq!(result["warnings"][0]["lines"], json!([5, 273]), "{line}");
    }
}

#[test]
fn every_form_of_output_tells_of_dropped_columns() {
    let folder = Folder::new();
    for line in [
        "lm mtcars.csv 'mpg ~ wt + I(2 * wt)' --save m.json",
        "logit mtcars.csv 'am ~ wt + I(2 * wt)'",
        "cv mtcars.csv 'mpg ~ wt + I(2 * wt)'",
        "curve mtcars.csv 'mpg ~ wt + I(2 * wt)' --sizes 2",
        "tune mtcars.csv 'mpg ~ wt + I(2 * wt)' --alpha 0",
        "check mtcars.csv 'mpg ~ wt + I(2 * wt)'",
        "predict m.json mtcars.csv",
    ] {
        let run = folder.run(&format!("{line} --plot p.svg")).succeeds();
        assert_says(&run.err, &["not estimable", "I(2 * wt)"]);
        assert_says(&folder.read("p.svg"), &["not estimable"]);
        let phrases = ["not estimable", "cannot determine 1 coefficient"];
        assert!(
            line.starts_with("predict") || phrases.iter().any(|one| run.out.contains(one)),
            "{line}"
        );
        assert_eq!(folder.json(line)["warnings"][0]["names"], json!(["I(2 * wt)"]), "{line}");
    }
}

#[test]
fn a_warning_is_given_once_where_both_streams_meet() {
    let folder = Folder::new();
    for line in EVERY_COMMAND.iter().filter(|line| !line.starts_with("predict")) {
        let log = std::fs::File::create(folder.path("log")).unwrap();
        let mut command = folder.command(line);
        assert!(command.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap().success());
        assert_eq!(folder.read("log").matches("were dropped").count(), 1, "{line}");
    }
}

#[test]
fn a_picture_that_cannot_be_drawn_does_not_cost_the_result() {
    let run = with_model().pipe("bill_depth_mm,id\nNA,1\n", "predict m.json - --plot p.svg");
    assert_eq!((run.status, &*run.out), (Some(2), "prediction\n\"\"\n"));
    assert_says(&run.err, &["no prediction for 1 of 1", "p.svg"]);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = with_model();
    let closed = || io::pipe().unwrap().1;
    for line in [EVERY_COMMAND[0], EVERY_COMMAND[8], "qq mtcars.csv --column wt --json", "--help"] {
        let run = Run::from(folder.command(line).stdout(closed()).output().unwrap()).succeeds();
        assert!(!run.err.contains("error"), "{}", run.err);
        assert!(folder.command(line).stdout(closed()).stderr(closed()).status().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = folder.command("lm mtcars.csv 'mpg ~ wt'").stdout(full).output().unwrap();
    Run::from(output).fails_with(&["standard output"]);
}

#[test]
fn colour_is_for_terminals_and_never_comes_from_the_data() {
    let folder = Folder::new();
    folder.write("sly.csv", "y,x\u{1b}[31m\n1,2\n2,NA\n4,3\n3,5\n");
    for line in [
        "lm sly.csv 'y ~ .'",
        "pca sly.csv",
        "lm sly.csv 'y ~ zzz'",
        "qq sly.csv --column 'x\u{1b}[31m'",
    ] {
        let plain = folder.run(line);
        assert!(!(plain.out + &plain.err).contains('\u{1b}'), "{line}");
        let forced = Run::from(folder.command(line).env("CLICOLOR_FORCE", "1").output().unwrap());
        let shown = forced.out + &forced.err;
        assert!(shown.contains("\u{1b}[1m") && !shown.contains("x\u{1b}[31m"), "{shown}");
    }
}

#[test]
fn timings_and_png_pictures_are_there_when_asked_for() {
    let (folder, line) = (Folder::new(), "cv mtcars.csv 'mpg ~ wt'");
    assert_eq!(folder.json(line).get("seconds"), None);
    let seconds = &folder.json(&format!("{line} --timings"))["seconds"];
    assert!(seconds["read"].as_f64() > Some(0.0) && seconds["compute"].as_f64() > Some(0.0));
    assert_says(&folder.run(&format!("{line} --timings --plot p.png")).err, &["Read in"]);
    assert!(std::fs::read(folder.path("p.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_example_in_each_help_runs() {
    let folder = Folder::new();
    for command in ["check", "lm", "logit", "cv", "curve", "tune", "predict", "qq", "pca"] {
        let help = folder.text(&format!("{command} --help"));
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  fitcheck ")).collect();
        assert!(!examples.is_empty(), "{help}");
        examples.iter().for_each(|example| drop(folder.text(example)));
    }
}

#[test]
fn an_imputed_column_is_not_blamed_for_dropped_rows() {
    // The two penguins without measurements are among the eleven without a sex.
    let folder = Folder::new();
    for command in ["cv", "curve", "tune", "check"] {
        let line = format!("{command} penguins.csv 'sex ~ bill_depth_mm' --impute mean");
        let warning = &folder.json(&line)["warnings"][0];
        assert_eq!(warning["names"], serde_json::json!(["sex"]), "{command}");
    }
}
