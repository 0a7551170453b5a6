//! `check`.

use crate::harness::{EXACT, Folder, assert_matches, assert_says};

/// A folder with a parabola, in which `copy` gives the response away.
fn planted() -> Folder {
    let folder = Folder::new();
    let mut random = fitcheck::Random::new(1);
    let rows = random.normals(400).into_iter().zip(random.normals(400)).map(|(x, noise)| {
        let (line, curve) = (x + 0.5 * noise, x + 0.5 * x * x + 0.5 * noise);
        format!("{x},{line},{curve},{}\n", 2.0 * line)
    });
    folder.write("planted.csv", format!("x,line,curve,copy\n{}", rows.collect::<String>()));
    folder
}

#[test]
fn a_planted_fault_is_in_the_text_the_json_and_the_page() {
    let (folder, line) = (planted(), "check planted.csv 'curve ~ x' --html page.html");
    assert_says(&folder.text(line), &["[nonlinearity]", "linear regression (no penalty)"]);
    let findings = &folder.json(line)["findings"];
    assert_eq!(findings[0]["id"], "nonlinearity");
    assert!(findings[0]["severity"] != "note" && findings[0]["message"].is_string());
    assert_says(&folder.read("page.html"), &["nonlinearity", "<svg"]);
}

#[test]
fn fail_on_sets_the_status_by_the_worst_finding() {
    let folder = planted();
    let statuses = |file_and_formula: &str| {
        ["", "--fail-on warning", "--fail-on problem"]
            .map(|flag| folder.run(&format!("check {file_and_formula} {flag}")).status.unwrap())
    };
    assert_eq!(statuses("planted.csv 'line ~ x'"), [0, 0, 0]);
    assert_eq!(statuses("mtcars.csv 'mpg ~ hp'"), [0, 1, 0]);
    assert_eq!(statuses("planted.csv 'line ~ x + copy'"), [0, 1, 1]);
}

#[test]
fn a_closed_pipe_does_not_hide_the_verdict() {
    let folder = planted();
    let mut command = folder.command("check planted.csv 'line ~ x + copy' --fail-on problem");
    assert_eq!(command.stdout(std::io::pipe().unwrap().1).output().unwrap().status.code(), Some(1));
}

#[test]
fn model_and_fold_flags_reach_the_check() {
    let line = "check mtcars.csv 'mpg ~ wt + hp' --alpha 3 --no-scale --folds 4 --in-order";
    assert_matches(&Folder::new().json(line), "cv_ridge", EXACT);
}

#[test]
fn check_cross_validates_fewer_rows_than_its_usual_folds() {
    let folder = Folder::new();
    folder.write("few.csv", "x,y\n1,2\n2,3\n3,7\n4,6\n5,11\n6,12\n7,12.5\n");
    assert_says(&folder.text("check few.csv 'y ~ x'"), &["by 7 folds"]);
}
