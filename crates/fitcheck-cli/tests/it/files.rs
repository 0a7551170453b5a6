//! What is written, and what never is.

use std::fs::{self, File};

use crate::harness::{Folder, Run};

#[test]
fn no_spelling_of_the_input_is_written_over() {
    let folder = Folder::new();
    let before = folder.read("mtcars.csv");
    fs::create_dir(folder.path("sub")).unwrap();
    fs::hard_link(folder.path("mtcars.csv"), folder.path("hard.svg")).unwrap();
    let absolute = folder.path("mtcars.csv").display().to_string();
    let mut spellings =
        vec!["mtcars.csv", "./mtcars.csv", "sub/../mtcars.csv", "hard.svg", &absolute];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("mtcars.csv", folder.path("link.csv")).unwrap();
        spellings.push("link.csv");
    }
    folder.text("lm mtcars.csv 'mpg ~ wt' --save m.json");
    for command in [
        "lm mtcars.csv 'mpg ~ wt' --save",
        "logit mtcars.csv 'am ~ wt' --save",
        "tune mtcars.csv 'mpg ~ wt' --save",
        "check mtcars.csv 'mpg ~ wt' --html",
        "pca mtcars.csv --scores",
        "predict m.json mtcars.csv --output",
    ] {
        for path in &spellings {
            folder.run(&format!("{command} '{path}'")).fails_with(&["would write over the input"]);
        }
    }
    folder.run("qq mtcars.csv --column wt --plot hard.svg").fails_with(&["over the input"]);
    folder.run("predict m.json mtcars.csv --output ./m.json").fails_with(&["over the input"]);
    assert_eq!(folder.read("mtcars.csv"), before);
}

#[test]
fn nor_is_an_input_that_the_shell_redirects() {
    let folder = Folder::new();
    let (path, before) = (folder.path("mtcars.csv"), folder.read("mtcars.csv"));
    let mut reading = folder.command("lm - 'mpg ~ wt' --save mtcars.csv");
    reading.stdin(File::open(&path).unwrap());
    Run::from(reading.output().unwrap()).fails_with(&["over the input"]);
    let mut appending = folder.command("lm mtcars.csv 'mpg ~ wt'");
    appending.stdout(File::options().append(true).open(&path).unwrap());
    Run::from(appending.output().unwrap()).fails_with(&["redirected to the input"]);
    assert_eq!(folder.read("mtcars.csv"), before);
}

#[test]
fn a_bad_path_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    let lm = |flags: &str| folder.run(&format!("lm mtcars.csv 'mpg ~ wt' {flags}"));
    lm("--save a.svg --plot ./a.svg").fails_with(&["--plot would write over the file of --save"]);
    lm("--save a.svg --plot nowhere/b.svg").fails_with(&["folder that does not exist"]);
    lm("--save a.svg --plot b.pdf").fails_with(&[".svg or .png"]);
    lm("--save .").fails_with(&["needs the name of a file"]);
    assert!(!folder.path("a.svg").exists());
}

#[test]
fn a_failed_fit_leaves_the_saved_model_as_it_was() {
    let folder = Folder::new();
    folder.write("m.json", "earlier");
    folder.run("lm mtcars.csv 'mpg ~ nothing' --save m.json").fails_with(&["nothing"]);
    assert_eq!(folder.read("m.json"), "earlier");
}
