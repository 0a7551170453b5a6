//! `qq` and `pca`.

use serde_json::{Value, json};

use crate::harness::{EXACT, Folder, assert_matches, assert_says};

/// SciPy's Shapiro-Wilk test takes its normal quantiles from a seven-digit approximation.
const SHAPIRO: f64 = 1e-6;

#[test]
fn qq_matches_scipy() {
    let (folder, line) = (Folder::new(), "qq http_speed.csv --column bytes_per_second");
    assert_matches(&folder.json(line), "qq", SHAPIRO);
    assert_matches(&folder.json(&format!("{line} --dist lognormal")), "qq_lognormal", SHAPIRO);
    assert_says(&folder.text(line), &["89 points", "Shapiro-Wilk", "band"]);
}

#[test]
fn qq_takes_arithmetic_on_columns_but_prefers_a_column_of_that_name() {
    let folder = Folder::new();
    folder.write("f.csv", "a,b,error,a + b\n3,1,2,9\n9,2,7,4\n5,,,1\n4,3,1,1\n8,4,4,0\n");
    let line = |column: &str| folder.json(&format!("qq f.csv --column '{column}'"));
    assert_eq!(line("a - b")["slope"], line("error")["slope"]);
    assert_eq!((&line("a - b")["n"], &line("a + b")["n"]), (&json!(4), &json!(5)));
}

#[test]
fn qq_takes_every_family_and_counts_the_points_outside_its_band() {
    let folder = Folder::new();
    let outside = |family: &str| {
        let line = format!("qq wdbc.csv --no-header --column V16 --dist {family}");
        folder.json(&line)["outside_band"].as_u64().unwrap()
    };
    // The standard error of the area is far to the right of any of these.
    for family in ["normal", "lognormal", "exponential", "uniform", "weibull", "gamma", "t:5"] {
        assert!(outside(family) > 0, "{family}");
    }
    assert_eq!(folder.json("qq mtcars.csv --column qsec")["outside_band"], 0);
}

#[test]
fn qq_of_two_columns_has_the_first_on_x() {
    let (folder, line) = (Folder::new(), "qq mtcars.csv --column wt --against mpg");
    assert_matches(&folder.json(line), "qq_two", EXACT);
    assert_says(&folder.text(line), &["x: wt; y: mpg", "Kolmogorov-Smirnov"]);
}

#[test]
fn pca_matches_scikit_learn() {
    let folder = Folder::new();
    let line = "pca penguins.csv --scale --components 2 --scores scores.csv \
                --columns bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g";
    assert_matches(&folder.json(line), "pca", EXACT);
    assert_says(
        &folder.text(line),
        &["342 rows, standardised", "PC1 2.762 0.6884", "body_mass_g 0.5484"],
    );

    let scores = folder.read("scores.csv");
    let lines: Vec<_> = scores.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[4]), (345, "PC1,PC2", "\"\","));
    let first: Value = serde_json::from_str(&format!("[{}]", lines[1])).unwrap();
    assert_matches(&first, "pca_first_scores", EXACT);
}

#[test]
fn pca_names_the_columns_that_it_leaves_out() {
    let pca = Folder::new().json("pca penguins.csv");
    assert_eq!(pca["warnings"][0]["names"], json!(["species", "island", "sex"]));
    assert_eq!(pca["components"].as_array().unwrap().len(), 5);
}
