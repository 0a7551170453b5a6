//! Mistakes get status 2 and a message in terms of files, lines and flags.

use crate::harness::Folder;

#[test]
fn mistakes_in_the_arguments_name_their_remedy() {
    let folder = Folder::new();
    let cases: &[(&str, &[&str])] = &[
        ("lm absent.csv 'y ~ x'", &["absent.csv"]),
        ("lm mtcars.csv 'mpg ~ wtt'", &["mtcars.csv", "did you mean `wt`?"]),
        ("lm mtcars.csv mpg~wt + hp", &["formula in quotes"]),
        ("lm mtcars.csv 'mpg ~ (wt'", &["formula"]),
        ("lm mtcars.csv 'mpg ~ wt' --robust hc9", &["--robust", "hc3"]),
        ("lm penguins.csv 'species ~ year'", &["`species`", "logit"]),
        ("logit penguins.csv 'species ~ year'", &["`fitcheck cv`"]),
        ("cv mtcars.csv '~ wt'", &["no response"]),
        ("cv mtcars.csv 'mpg ~ wt' --c 2", &["--alpha"]),
        ("cv mtcars.csv 'am ~ wt' --alpha 2", &["--c"]),
        ("cv mtcars.csv 'am ~ wt' --c -1", &["--c", "above 0"]),
        ("cv mtcars.csv 'am ~ wt' --c 1,2", &["fitcheck tune"]),
        ("cv mtcars.csv 'mpg ~ wt' --folds 40", &["--folds"]),
        ("cv mtcars.csv 'mpg ~ wt' --in-order --repeats 2", &["--in-order or --repeats"]),
        ("cv mtcars.csv 'mpg ~ wt' --metric auc", &["roc_auc"]),
        ("cv mtcars.csv 'mpg ~ wt' --metric accuracy", &["--metric such as rmse"]),
        ("cv penguins.csv 'species ~ .' --metric rmse", &["--metric such as accuracy"]),
        ("cv penguins.csv 'species ~ .' --metric f1", &["as in `y =="]),
        ("cv mtcars.csv 'mpg ~ wt - 1'", &["in this command"]),
        ("cv mtcars.csv 'mpg ~ wt' 'hp ~ wt'", &["same left side"]),
        ("curve mtcars.csv 'mpg ~ wt' --metric rmse,mae", &["--metric once"]),
        ("qq mtcars.csv --column model", &["column `model`", "Mazda RX4"]),
        ("qq mtcars.csv --column wt --dist cauchy", &["lognormal"]),
        ("pca mtcars.csv --components 12", &["1 to 11"]),
    ];
    for (line, phrases) in cases {
        folder.run(line).fails_with(phrases);
        folder.run(&format!("{line} --json")).fails_with(phrases);
    }
}

#[test]
fn a_bad_value_is_given_by_its_line_after_blank_and_dropped_rows() {
    let folder = Folder::new();
    folder.write("bad.csv", "x,y\n1,2.5\n\nNA,3\n2,4\ninf,5\n4,7\n5,8\n");
    for line in [
        "lm bad.csv 'y ~ x'",
        "lm bad.csv 'x ~ y'",
        "cv bad.csv 'y ~ x' --folds 2",
        "curve bad.csv 'y ~ x' --folds 2",
        "tune bad.csv 'y ~ x' --folds 2",
        "check bad.csv 'y ~ x' --folds 2",
        "qq bad.csv --column x",
        "qq bad.csv --column y --against x",
        "pca bad.csv",
        "pca bad.csv --scale",
    ] {
        folder.run(line).fails_with(&["bad.csv", "line 6, column `x`"]);
    }
}

#[test]
fn data_without_an_estimate_says_why() {
    let folder = Folder::new();
    folder.write("split.csv", "x,y,k\n1,a,7\n2,a,7\n3,a,7\n4,b,7\n5,b,7\n6,b,7\n");
    folder.run("logit split.csv 'y ~ x'").fails_with(&["penalty"]);
    folder.run("cv split.csv 'y ~ x' --folds 3 --c inf").fails_with(&["a finite --c"]);
    folder.run("qq split.csv --column k").fails_with(&["column `k`"]);
    folder.write("holes.csv", "x,z,y\n1,,2.5\n,2,3\n3,,4\n,5,6\n");
    folder.run("cv holes.csv 'y ~ .' --folds 2").fails_with(&["--impute"]);
    folder.run("pca holes.csv").fails_with(&["--columns"]);
    folder.write("header.csv", "x,y\n");
    for line in [
        "lm header.csv 'y ~ x'",
        "cv header.csv 'y ~ x'",
        "qq header.csv --column x",
        "pca header.csv",
    ] {
        folder.run(line).fails_with(&["header.csv"]);
    }
}
