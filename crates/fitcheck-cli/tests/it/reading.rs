//! Files as people save them, and the flags that settle what they leave open.

use crate::harness::{Folder, assert_says};

#[test]
fn standard_input_is_read_like_a_file() {
    let folder = Folder::new();
    let piped = folder.pipe(&folder.read("mtcars.csv"), "lm - 'mpg ~ wt'").succeeds();
    assert_eq!(piped.out, folder.text("lm mtcars.csv 'mpg ~ wt'"));
    folder
        .pipe("x,y\n1,2\n0,3\n2,5\n", "lm - 'y ~ log(x)'")
        .fails_with(&["standard input, line 3"]);
    folder.pipe("", "lm - 'y ~ x'").fails_with(&["standard input", "no table"]);
}

#[test]
fn files_saved_in_other_ways_give_the_same_result() {
    let folder = Folder::new();
    let clean = folder.read("penguins.csv");
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(clean.replace(',', "\t").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [Vec<u8>; 5] = [
        clean.replace(',', ";").replace('.', ",").into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("Palmer penguins\n\n{}", clean.replace("2008\n", "2008\n\n")).into(),
        clean.replace("NA", "na").replace(',', " , ").into(),
        utf16,
    ];
    let terms = |file: &str| folder.json(&format!("lm {file} 'body_mass_g ~ .'"))["terms"].take();
    let expected = terms("penguins.csv");
    for (index, variant) in variants.iter().enumerate() {
        folder.write("variant.csv", variant);
        assert_eq!(terms("variant.csv"), expected, "variant {index}");
    }
}

#[test]
fn a_skipped_line_is_reported_in_every_form() {
    let folder = Folder::new();
    folder.write("titled.csv", format!("Cars of 1974\n{}", folder.read("mtcars.csv")));
    let run = folder.run("qq titled.csv --column mpg --json --plot p.svg").succeeds();
    for form in [run.out, run.err, folder.read("p.svg"), folder.text("qq titled.csv --column mpg")]
    {
        assert_says(&form, &["Cars of 1974"]);
    }
    folder.run("qq titled.csv --column Cars").fails_with(&["skipped as a title", "no column"]);
}

/// Each file holds y = 2, 4, 9 at x = 1, 2, 3, whose slope is 3.5.
#[test]
fn the_flag_that_a_message_names_settles_it() {
    let folder = Folder::new();
    let cases: [(&[u8], &str, &str); 7] = [
        (b"1,2\n2,4\n3,9\n", "--no-header", "--names x,y"),
        (b"x,2024\n1,2\n2,4\n3,9\n", "--header", "--names x,y"),
        (b"x;y\n1;2,000\n2;4,000\n3;9,000\n", "--decimal", ","),
        (b"x,y,\xe9\n1,2,a\n2,4,b\n3,9,c\n", "--encoding", "windows-1252"),
        (b"x,y,z\n1,2,a\n2,4,b\n3,9\n", "--fill", ""),
        (b"x,y,z\n1,2,\"a\n2,4,b\n3,9,c\n", "--no-quotes", ""),
        (b"x,y,y\n1,2,0\n2,4,0\n3,9,0\n", "--names", "x,y,z"),
    ];
    for (contents, flag, rest) in cases {
        folder.write("odd.csv", contents);
        folder.run("lm odd.csv 'y ~ x'").fails_with(&["odd.csv", flag]);
        assert_slope(&folder, &format!("{flag} {rest}"));
    }
}

#[test]
fn the_other_flags_reach_the_reader() {
    let folder = Folder::new();
    for (contents, flags) in [
        ("x:y\n1:2\n2:4\n3:9\n", "--delimiter :"),
        ("x\ty\n1\t2\n2\t4\n3\t9\n", "--delimiter tab"),
        ("x,y\n1,2\n2,4\n3,9\n4,-999\n5,?\n", "--na -999 --na ?"),
        ("x,y\n1,2\n2,4\n3,9\n4,1\n5,3\n", "--na-in y=1 --na-in y=3"),
        ("a,b\nx,y\n1,2\n2,4\n3,9\n", "--skip 1"),
    ] {
        folder.write("odd.csv", contents);
        assert_slope(&folder, flags);
    }
    let fit = folder.json("lm mtcars.csv 'mpg ~ cyl' --type cyl=text");
    assert_eq!(fit["terms"][2]["term"], "cyl8");
}

#[track_caller]
fn assert_slope(folder: &Folder, flags: &str) {
    let slope = &folder.json(&format!("lm odd.csv 'y ~ x' {flags}"))["terms"][1]["estimate"];
    assert!((slope.as_f64().unwrap() - 3.5).abs() < 1e-12, "{flags}: {slope}");
}

#[test]
fn a_bad_cell_stops_only_the_commands_that_use_its_column() {
    let folder = Folder::new();
    folder.write("odd.csv", "x,y,ratio\n1,2,0.5\n2,4,#DIV/0!\n3,9,1.5\n");
    assert_slope(&folder, "--save m.json");
    for line in ["predict m.json odd.csv", "qq odd.csv --column y", "pca odd.csv --columns x,y"] {
        assert_says(&folder.run(line).succeeds().err, &["line 3, in the unused column `ratio`"]);
    }
    for line in [
        "lm odd.csv 'y ~ .'",
        "lm odd.csv 'y ~ log(ratio)'",
        "lm odd.csv 'y ~ x' --weights ratio",
        "cv odd.csv 'y ~ x' 'y ~ ratio'",
        "cv odd.csv 'y ~ x' --group ratio",
        "qq odd.csv --column y --against ratio",
        "pca odd.csv",
    ] {
        folder.run(line).fails_with(&["line 3, column `ratio`", "--na"]);
    }
}
