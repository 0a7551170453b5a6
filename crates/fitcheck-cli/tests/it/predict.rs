//! `predict`, and the models that it loads.

use serde_json::{Value, json};

use crate::harness::{EXACT, Folder, ITERATED, assert_matches, assert_says};

/// A folder with `lm.json`, and the first three cars with other columns in another order.
fn fitted() -> Folder {
    let folder = Folder::new();
    folder.text("lm mtcars.csv 'mpg ~ wt + hp' --save lm.json");
    folder.write("new.csv", "hp,id,wt\n110,007,2.62\n110,12345678901234567890,2.875\n93,NA,2.32\n");
    folder
}

#[test]
fn predictions_and_intervals_match_statsmodels() {
    let folder = fitted();
    for kind in ["confidence", "prediction"] {
        let result = folder.json(&format!("predict lm.json new.csv --interval {kind} --level 0.9"));
        assert_matches(&result["predictions"], &format!("predict_{kind}"), EXACT);
    }
    folder.text("logit mtcars.csv 'am ~ wt + hp' --save logit.json");
    assert_matches(
        &folder.json("predict logit.json new.csv")["predictions"],
        "predict_logit",
        ITERATED,
    );
    let csv = folder.text("predict logit.json new.csv");
    assert!(csv.starts_with("prediction,probability_0,probability_1\n1,0.157"), "{csv}");
}

#[test]
fn the_csv_has_every_digit_and_kept_columns_as_they_were() {
    let folder = fitted();
    let exact = &folder.json("predict lm.json new.csv")["predictions"]["prediction"];
    let expected = format!(
        "id,prediction\n007,{}\n12345678901234567890,{}\nNA,{}\n",
        exact[0], exact[1], exact[2]
    );
    assert_eq!(folder.text("predict lm.json new.csv --keep id"), expected);
    assert_eq!(folder.text("predict lm.json new.csv --keep id --output out.csv"), "");
    assert_eq!(folder.read("out.csv"), expected);
}

#[test]
fn the_weights_of_a_prediction_interval_can_be_kept() {
    let folder = Folder::new();
    folder.text("lm mtcars.csv 'mpg ~ wt' --weights carb --save m.json");
    folder.write("new.csv", "wt,carb\n3,1\n3,4\n");
    let result = folder.json("predict m.json new.csv --interval prediction --keep carb");
    let upper = |row: usize| result["predictions"]["upper"][row].as_f64().unwrap();
    assert!(upper(0) > upper(1) && result["predictions"]["carb"][1] == 4.0, "{result}");
}

#[test]
fn a_row_without_its_predictors_stays_and_is_empty() {
    let folder = fitted();
    folder.write("gaps.csv", "wt,hp\n2,100\nNA,100\n,\n3,150\n");
    let run = folder.run("predict lm.json gaps.csv").succeeds();
    let empty: Vec<_> = run.out.lines().map(|line| line == "\"\"").collect();
    assert_eq!(empty, [false, false, true, true, false]);
    assert_says(&run.err, &["2 of 4 rows", "lines 3, 4"]);
    let result = folder.json("predict lm.json gaps.csv");
    assert_eq!((&result["n"], &result["warnings"][0]["lines"]), (&json!(2), &json!([3, 4])));
    assert_eq!(result["predictions"]["prediction"][1], Value::Null);

    // At the mean of every predictor, a linear model predicts the mean response.
    folder.text("tune mtcars.csv 'mpg ~ wt + hp' --impute mean --save filled.json");
    let filled = folder.json("predict filled.json gaps.csv");
    assert!((filled["predictions"]["prediction"][2].as_f64().unwrap() - 20.090625).abs() < EXACT);
    assert_eq!(filled["warnings"][0]["lines"], json!([4]));
}

#[test]
fn text_that_a_spreadsheet_would_run_stays_text() {
    let folder = Folder::new();
    folder.write("risky.csv", "x,y,note\n1,=A1,@x\n2,+cmd,a\n3,=A1,b\n4,+cmd,c\n5,+cmd,d\n");
    folder.text("logit risky.csv 'y ~ x' --save m.json");
    let csv = folder.text("predict m.json risky.csv --keep note");
    assert_says(&csv, &["'@x,'=A1,", "d,'+cmd,"]);
}

#[test]
fn new_data_that_does_not_fit_the_model_is_located() {
    let folder = fitted();
    folder.pipe("wt\n2\n", "predict lm.json -").fails_with(&["no column `hp`"]);
    folder.pipe("wt,hp\n2,90\n3,inf\n", "predict lm.json -").fails_with(&["line 3", "`hp`"]);
    folder.text("lm penguins.csv 'body_mass_g ~ species' --save species.json");
    folder.write("emperor.csv", "species,n\nAdelie,1\nEmperor,2\n");
    let run = folder.run("predict species.json emperor.csv");
    run.fails_with(&["emperor.csv, line 3, column `species`", "Emperor"]);
    folder.text("tune mtcars.csv 'mpg ~ wt' --save tuned.json");
    folder.run("predict tuned.json new.csv --interval confidence").fails_with(&["lm or logit"]);
}

#[test]
fn a_damaged_model_is_refused() {
    let folder = fitted();
    let whole = folder.read("lm.json");
    let edited = |pointer: &str, value: Value| {
        let mut model: Value = serde_json::from_str(&whole).unwrap();
        *model.pointer_mut(pointer).unwrap() = value;
        model.to_string()
    };
    for (contents, complaint) in [
        (whole[..whole.len() / 2].to_owned(), "cut short"),
        (edited("/scores/0/slopes", json!([1.0])), "inconsistent"),
        (edited("/version", json!(99)), "upgrade fitcheck"),
        (folder.read("new.csv"), "not a saved fitcheck model"),
    ] {
        folder.write("bad.json", contents);
        folder.run("predict bad.json new.csv").fails_with(&["bad.json", complaint]);
    }
}
