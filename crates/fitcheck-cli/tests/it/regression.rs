//! `lm` and `logit`.

use serde_json::Value;

use crate::harness::{EXACT, Folder, ITERATED, assert_matches, assert_says};

#[test]
fn lm_matches_statsmodels() {
    let (folder, line) = (Folder::new(), "lm mtcars.csv 'mpg ~ wt + hp' --anova");
    assert_matches(&folder.json(line), "lm", EXACT);
    assert_says(&folder.text(line), &["wt -3.8778 0.6327 -6.13 1.12e-6", "R² 0.8268", "126.0"]);
}

#[test]
fn weights_robust_errors_and_the_level_reach_the_fit() {
    let line = "lm mtcars.csv 'mpg ~ wt' --weights carb --robust hc3 --level 0.9";
    let folder = Folder::new();
    assert_matches(&folder.json(line), "lm_weighted", EXACT);
    assert_says(&folder.text(line), &["weighted by carb", "HC3", "5% 95%"]);
}

#[test]
fn a_dot_leaves_out_the_weights() {
    let folder = Folder::new();
    folder.write("w.csv", "y,x,w\n0,1,1\n1,2,2\n0,3,1\n1,4,3\n1,5,1\n");
    for command in ["lm", "logit"] {
        let fit = folder.json(&format!("{command} w.csv 'y ~ .' --weights w"));
        let terms: Vec<_> = fit["terms"].as_array().unwrap().iter().map(|t| &t["term"]).collect();
        assert_eq!(terms, ["(Intercept)", "x"]);
    }
}

#[test]
fn logit_matches_statsmodels() {
    let (folder, line) = (Folder::new(), "logit mtcars.csv 'am ~ wt + hp' --odds-ratios");
    assert_matches(&folder.json(line), "logit", ITERATED);
    assert_says(&folder.text(line), &["Log odds of 1 against 0", "wt -8.0835 3.069", "hp 1.0369"]);
}

#[test]
fn what_is_undefined_is_null() {
    let folder = Folder::new();
    folder.write("two.csv", "x,y\n1,2\n3,8\n");
    let fit = folder.json("lm two.csv 'y ~ x'");
    assert_eq!(fit["terms"][1]["estimate"], 3.0);
    assert_eq!(fit["terms"][1].get("std_error"), Some(&Value::Null));
}
