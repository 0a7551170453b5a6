//! `cv`, `curve` and `tune`.

use crate::harness::{EXACT, Folder, ITERATED, assert_matches, assert_says};

const WDBC: &str = "wdbc.csv 'V2 ~ . - V1' --no-header --in-order";

#[test]
fn cv_of_a_classifier_matches_scikit_learn() {
    let folder = Folder::new();
    let line = format!("cv {WDBC} --pca 2 --metric accuracy --metric log_loss,roc_auc");
    let result = folder.json(&line);
    assert_matches(&result, "cv", ITERATED);
    let accuracy = &result["metrics"]["accuracy"];
    assert!((accuracy["baseline"].as_f64().unwrap() - 357.0 / 569.0).abs() < EXACT);
    let ordered = [&accuracy["interval"][0], &accuracy["estimate"], &accuracy["interval"][1]];
    assert!(ordered.map(|value| value.as_f64().unwrap()).is_sorted());
    let model = "Model: scale, then PCA(2), then logistic regression (C = 1)";
    assert_says(&folder.text(&line), &[model, "10 stratified folds, in order", "0.6274 0.9544"]);
}

#[test]
fn model_and_fold_flags_match_scikit_learn() {
    let folder = Folder::new();
    for (name, line) in [
        ("cv_ridge", "mtcars.csv 'mpg ~ wt + hp' --alpha 3 --no-scale --folds 4 --in-order"),
        ("cv_time", "mtcars.csv 'mpg ~ wt + hp' --time-series --folds 3"),
        (
            "cv_groups",
            "mtcars.csv 'mpg ~ . - model - disp - drat - qsec - vs - am - gear - carb' \
             --group cyl --folds 3",
        ),
        (
            "cv_impute",
            "penguins.csv 'year ~ bill_length_mm + bill_depth_mm' --model linear --alpha 5 \
             --impute median --folds 4 --in-order",
        ),
    ] {
        assert_matches(&folder.json(&format!("cv {line}")), name, EXACT);
    }
}

#[test]
fn the_seed_decides_the_folds_and_the_threads_do_not() {
    let folder = Folder::new();
    let cv = |flags: &str| folder.json(&format!("cv mtcars.csv 'mpg ~ wt' --repeats 3 {flags}"));
    assert_eq!(cv("--threads 1"), cv("--threads 3 --seed 0"));
    assert_ne!(cv("")["metrics"], cv("--seed 1")["metrics"]);
    assert_eq!(cv("")["metrics"]["rmse"]["scores"].as_array().unwrap().len(), 30);
}

#[test]
fn the_response_decides_the_model() {
    let folder = Folder::new();
    let model = |rest: &str| folder.json(&format!("cv mtcars.csv {rest}"))["model"].to_string();
    assert_says(&model("'am ~ qsec'"), &["logistic regression (C = 1)"]);
    assert_says(&model("'mpg > 20 ~ qsec' --c inf"), &["logistic regression (no penalty)"]);
    assert_says(&model("'hp ~ wt'"), &["linear regression"]);
    assert_says(&model("'am ~ wt' --model linear"), &["linear regression"]);
    assert_says(&model("'cyl ~ wt' --model logistic"), &["logistic regression"]);
    folder.run("cv mtcars.csv 'cyl ~ wt'").fails_with(&["cyl", "--model"]);
}

#[test]
fn several_formulas_are_compared_on_the_same_folds() {
    let line = "cv mtcars.csv 'mpg ~ wt' 'mpg ~ wt + hp' --folds 4 --in-order";
    let folder = Folder::new();
    let result = folder.json(line);
    assert_matches(&result, "compare", EXACT);
    let mean = |model: usize| result["models"][model]["metrics"]["rmse"]["mean"].as_f64().unwrap();
    let difference = result["tests"][0]["difference"].as_f64().unwrap();
    assert!((difference - (mean(0) - mean(1))).abs() < EXACT);
    assert_says(&folder.text(line), &["mpg ~ wt minus mpg ~ wt + hp", "Model: scale, then linear"]);
}

#[test]
fn curve_matches_scikit_learn() {
    let (folder, line) =
        (Folder::new(), format!("curve {WDBC} --folds 4 --sizes 50,200 --prefixes"));
    assert_matches(&folder.json(&line), "curve", EXACT);
    assert_says(&folder.text(&line), &["Learning curve of accuracy on 569 rows", "(C = 1)"]);
    let sizes = |flags: &str| {
        folder.json(&format!("curve mtcars.csv 'mpg ~ wt' --folds 4 {flags}"))["train_sizes"]
            .to_string()
    };
    assert_eq!([sizes("--sizes 3"), sizes("--sizes 0.5,1")], ["[8,16,24]", "[12,24]"]);
}

#[test]
fn tune_chooses_and_saves_what_scikit_learn_does() {
    let folder = Folder::new();
    let line =
        format!("tune {WDBC} --folds 5 --c 0.1,10 --pca 2,5 --metric log_loss --save m.json");
    assert_matches(&folder.json(&line), "tune", ITERATED);
    assert_says(
        &folder.text(&line),
        &["PCA(5), then logistic regression (C = 10)", "PCA(2), C = 0.1"],
    );
    folder.write("new.csv", folder.read("wdbc.csv").lines().collect::<Vec<_>>()[19..22].join("\n"));
    let predicted = folder.json("predict m.json new.csv --no-header");
    assert_matches(&predicted["predictions"], "predict_tuned", 10.0 * ITERATED);
}

#[test]
fn tune_has_a_grid_of_its_own_and_can_be_cross_validated() {
    let folder = Folder::new();
    let tuned = folder.json("tune mtcars.csv 'mpg ~ . - model'");
    assert_eq!(tuned["candidates"].as_array().unwrap().len(), 7);
    // A search of one setting is that setting.
    let nested = folder.json("tune mtcars.csv 'mpg ~ wt + hp' --alpha 2 --nested");
    let plain = folder.json("cv mtcars.csv 'mpg ~ wt + hp' --alpha 2");
    let [nested, plain] = [&nested["nested"], &plain["metrics"]["rmse"]]
        .map(|score| score["estimate"].as_f64().unwrap());
    assert!((nested - plain).abs() < EXACT);
}

#[test]
fn a_row_without_a_group_is_dropped_and_reported() {
    let folder = Folder::new();
    for command in ["cv", "curve", "tune", "check"] {
        let line = format!("{command} penguins.csv 'species ~ year' --group sex --folds 2");
        let found = folder.json(&line);
        let lines = found["warnings"][0]["lines"].as_array().unwrap();
        assert_eq!((lines.len(), &lines[0]), (11, &5.into()), "{command}");
        assert_eq!(found["n"], 333, "{command}");
    }
}

#[test]
fn time_series_folds_take_a_test_size_and_a_gap() {
    let line = "cv mtcars.csv 'mpg ~ wt' --time-series --folds 2 --test-size 5 --gap 3";
    let folds = &Folder::new().json(line)["folds"];
    let sizes = |key| [0, 1].map(|fold| folds[fold][key].as_u64().unwrap());
    assert_eq!((sizes("train_size"), sizes("test_size")), ([19, 24], [5, 5]));
}
