//! Files that are not as they were saved.

use fitcheck_core::{ErrorKind, Random, Result};
use fitcheck_models::prelude::*;
use serde_json::{Value, json};

use super::FILES;
use crate::inference::{dataset, refusal};

fn edited(json: &str, pointer: &str, value: Value) -> Result<SavedModel> {
    let mut file: Value = serde_json::from_str(json).unwrap();
    *file.pointer_mut(pointer).unwrap() = value;
    SavedModel::from_json(file.to_string())
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let json = FILES[2].0.trim_end();
    for end in 0..json.len() {
        refusal(SavedModel::from_json(&json[..end]), "cut short");
    }
}

#[test]
fn newer_and_foreign_files_are_told_apart() -> Result<()> {
    let newer = r#"{"format": "fitcheck-model", "version": 2, "kind": "other"}"#;
    refusal(SavedModel::from_json(newer), "upgrade fitcheck");
    for foreign in
        [&b"x,y\n1,2\n"[..], b"{}", b"[1]", b"\xff\xfe", br#"{"format": "other", "version": 1}"#]
    {
        refusal(SavedModel::from_json(foreign), "not a saved fitcheck model");
    }
    assert_eq!(refusal(SavedModel::load("absent.json"), "absent.json").kind(), ErrorKind::Io);
    let resaved = format!("\u{feff}{}", FILES[0].0.replace('\n', "\r\n"));
    assert_eq!(
        SavedModel::from_json(resaved)?.to_json(),
        SavedModel::from_json(FILES[0].0)?.to_json()
    );
    Ok(())
}

#[test]
fn an_inconsistent_file_names_the_part() {
    let edits = [
        (0, "/kind", json!("logit"), "`classes`"),
        (0, "/columns/0", json!("other"), "`columns`"),
        (0, "/centre", json!([1.0]), "`centre`"),
        (0, "/scores/0/slopes", json!([]), "`slopes`"),
        (0, "/scores/0/level", json!(null), "damaged"),
        (0, "/uncertainty", json!(null), "`uncertainty`"),
        (0, "/uncertainty/sigma", json!(-1.0), "`sigma`"),
        (0, "/uncertainty/df", json!(null), "`df`"),
        (0, "/uncertainty/whitener/1", json!([1.0]), "`whitener`"),
        (0, "/schema/formula/text", json!("mpg ~ hp"), "do not fit the formula"),
        (1, "/classes", json!(["male", "female"]), "`classes`"),
        (3, "/classes", json!(["a", "b"]), "`scores`"),
        (4, "/aliased/0/factors/0/0", json!(8), "`factors`"),
        (4, "/aliased/0/tolerance", json!(-1.0), "`tolerance`"),
    ];
    for (file, pointer, value, words) in edits {
        refusal(edited(FILES[file].0, pointer, value), words);
    }
}

/// Replaces, removes or repeats one random part of `value`.
fn mutate(value: &mut Value, random: &mut Random) {
    let replacements = json!([
        null,
        true,
        -1,
        0,
        1e308,
        -1e-308,
        u64::MAX,
        "",
        "lm",
        "logistic",
        "text",
        "y ~ 0",
        [],
        {}
    ]);
    let mut children: Vec<&mut Value> = match (random.below(8), &mut *value) {
        (0, Value::Array(items)) => return drop(items.pop()),
        (1, Value::Array(items)) => return items.extend(items.first().cloned()),
        (2, Value::Array(items)) => return items.reverse(),
        (4.., Value::Array(items)) => items.iter_mut().collect(),
        (1.., Value::Object(fields)) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    match children.len() {
        0 => *value = replacements[random.below(14)].clone(),
        count => mutate(children.swap_remove(random.below(count)), random),
    }
}

#[test]
fn whatever_loads_predicts_without_a_panic() -> Result<()> {
    let (mut random, mut loaded) = (Random::new(0), 0);
    // `FITCHECK_CASES` asks for a longer run.
    let rounds = std::env::var("FITCHECK_CASES").map_or(1200, |count| count.parse().unwrap());
    for (json, data) in FILES {
        let table = dataset(data)?.select_rows(0..6)?;
        let original: Value = serde_json::from_str(json).unwrap();
        for round in 0..rounds {
            let mut file = original.clone();
            mutate(&mut file, &mut random);
            let mut bytes =
                if round % 3 == 0 { original.to_string() } else { file.to_string() }.into_bytes();
            if round % 3 == 0 {
                let place = random.below(bytes.len());
                bytes[place] = bytes[random.below(bytes.len())];
            }
            let Ok(model) = SavedModel::from_json(bytes) else { continue };
            loaded += 1;
            let intervals = [Interval::Confidence(0.9), Interval::Prediction(0.9)];
            let outcomes = intervals.map(|interval| model.predict_interval(&table, interval));
            for predicted in outcomes.into_iter().chain([model.predict(&table)]).flatten() {
                assert_eq!(predicted.row_count(), 6, "{model}");
            }
        }
    }
    assert!((rounds / 5..rounds * 2).contains(&loaded), "{loaded}");
    Ok(())
}
