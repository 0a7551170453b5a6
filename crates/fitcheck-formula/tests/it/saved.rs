//! Saved schemas: a lasting form, checked on loading.

use fitcheck_core::{Random, Result, Task, Transform};
use fitcheck_formula::Schema;
use fitcheck_table::Table;
use ndarray::array;
use serde_json::{Value, json};

use crate::properties::{cases, pick};
use crate::support::small;

fn saved() -> Value {
    json!({
        "formula": {
            "text": "scale(y) ~ . + scale(x) + poly(x, 1) + ns(x, 2) + factor(y > 5)",
            "excluded": [],
            "impute": "mean",
        },
        "dot": ["x", "g"],
        "predictors": [["x", "number"], ["g", "text"], ["y", "number"]],
        "learned": {
            "fills": [3.0, null, 9.0],
            "numbers": [[2.0], [4.0], [1.0, 2.0, 0.0, 8.0], [3.0, 4.0, 6.0]],
            "levels": [[], ["c", "a"], [], [], [], [false, true]],
            "response": [[7.0], [2.0]],
        },
    })
}

#[test]
fn the_saved_form_keeps_its_meaning() -> Result<()> {
    let schema: Schema = serde_json::from_value(saved()).expect("the form loads");
    let table = Table::new().with_column("x", [f64::NAN])?.with_column("g", ["a"])?;
    let table = table.with_column("y", [1])?;
    assert_eq!(schema.transform(&table)?, array![[3.0, 1.0, 0.25, 0.125, 0.0, 0.0, 0.0]]);
    assert_eq!(schema.response(&table, Task::Regression)?.numbers()?, [-3.0]);
    assert_eq!(serde_json::to_value(&schema).ok(), Some(saved()));
    Ok(())
}

#[test]
fn an_inconsistent_file_is_refused_on_loading() {
    for (pointer, value, what) in [
        ("/dot", json!(["x"]), "predictors"),
        ("/predictors/0/0", json!("w"), "predictors"),
        ("/formula/impute", json!(null), "imputed values"),
        ("/learned/fills/0", json!(null), "imputed values"),
        ("/learned/numbers/0", json!([]), "transforms"),
        ("/learned/numbers/1", json!([0.0]), "transforms"),
        ("/learned/numbers/2", json!([1.0, 2.0]), "transforms"),
        ("/learned/numbers/3", json!([3.0, 7.0, 6.0]), "transforms"),
        ("/learned/levels/0", json!(["a"]), "levels"),
        ("/learned/levels/1", json!([]), "levels"),
        ("/learned/levels/1", json!(["a", "a"]), "levels"),
        ("/learned/levels/1", json!([1, 2]), "levels"),
    ] {
        let mut damaged = saved();
        *damaged.pointer_mut(pointer).expect(pointer) = value;
        let error = serde_json::from_value::<Schema>(damaged).expect_err(pointer).to_string();
        assert!(error.contains(&format!("the saved {what} do not fit")), "{pointer}: {error}");
    }
}

fn damage(value: &mut Value, random: &mut Random) {
    let stop = random.below(6) == 0;
    match value {
        Value::Object(fields) => {
            let field = random.below(fields.len());
            fields.values_mut().skip(field).take(1).for_each(|field| damage(field, random));
        }
        Value::Array(items) if !items.is_empty() => match random.below(items.len()) {
            item if !stop => damage(&mut items[item], random),
            item if random.below(2) == 0 => drop(items.remove(item)),
            item => items.push(items[item].clone()),
        },
        _ => {
            let choices =
                r#"0 -1 2 1e308 -1e308 5e-324 null true [] [1] "g" "x" "text" "boolean" "y~1""#;
            *value = serde_json::from_str(pick(random, choices)).expect("the choices are JSON");
        }
    }
}

#[test]
fn whatever_loads_can_be_used_without_a_panic() -> Result<()> {
    let table = small()?.select_rows([0, 2])?;
    let loaded = cases(3_000).filter_map(|seed| {
        let (mut damaged, mut random) = (saved(), Random::new(seed));
        (0..=seed % 2).for_each(|_| damage(&mut damaged, &mut random));
        let schema: Schema = serde_json::from_value(damaged).ok()?;
        _ = (schema.response(&table, Task::Regression), schema.to_string());
        let design = schema.transform(&table).ok()?;
        assert!(design.iter().all(|value| value.is_finite()));
        Some(())
    });
    assert!(loaded.count() > 50);
    Ok(())
}
