//! Each fault is found and placed, and its harmless look-alike is not.

use fitcheck_core::{Label, Random, Result};
use fitcheck_models::prelude::*;
use fitcheck_report::prelude::{FindingId::*, *};
use fitcheck_table::{Column, Table};

use crate::{alarms, binary, has_passed, is_skipped, linear, simulated};

fn columns(report: &Report, id: FindingId) -> &[String] {
    &report.finding(id).unwrap_or_else(|| panic!("no {id} in\n{report}")).columns
}

#[test]
fn correct_models_pass_and_list_every_check_once() -> Result<()> {
    for table in [linear(500), binary(500)] {
        let report = check("y ~ .", &table)?;
        assert_eq!(report.worst(), None, "{report}");
        assert_eq!(report.passed.len() + report.not_applicable.len(), 14);
        assert!(
            FindingId::ALL.iter().all(|&id| has_passed(&report, id) != is_skipped(&report, id))
        );
    }
    Ok(())
}

#[test]
fn slight_faults_in_many_rows_are_significant_but_pass() -> Result<()> {
    let y =
        |[a, b, _]: [f64; 3], _, e: f64| a + 0.05 * a * a + (0.05 * b).exp() * (e + 0.03 * e * e);
    let report = Check::new().curve_sizes(0).run("y ~ a + b", &simulated(30_000, y))?;
    for id in [Nonlinearity, Heteroscedasticity, NonNormalResiduals] {
        let pass = report.passed.iter().find(|one| one.id == id).unwrap();
        assert!(pass.evidence.as_ref().unwrap().test.as_ref().unwrap().p_value < 1e-4, "{id}");
        assert!(pass.message.contains("too little to matter"));
    }
    Ok(())
}

#[test]
fn a_curve_and_an_uneven_spread_name_their_columns() -> Result<()> {
    let table = simulated(500, |[a, b, c], _, error| a + 0.5 * b * b + (0.5 * c).exp() * error);
    let report = check("y ~ .", &table)?;
    assert_eq!(columns(&report, Nonlinearity), ["b"]);
    assert_eq!(columns(&report, Heteroscedasticity)[0], "c");
    assert!(has_passed(&check("y ~ a + ns(b, 4) + c", &table)?, Nonlinearity));
    Ok(())
}

#[test]
fn a_curve_is_found_among_three_classes() -> Result<()> {
    let class = |[a, b, _]: [f64; 3], _, error: f64| {
        (a + b * b - 1.0 + 1.5 * error).clamp(-1.0, 1.0).trunc()
    };
    let report = check("factor(y) ~ .", &simulated(600, class))?;
    assert_eq!(columns(&report, Nonlinearity), ["b"]);
    assert_eq!(report.coefficients.unwrap().terms.len(), 3 * 4);
    Ok(())
}

#[test]
fn a_wild_row_is_named_by_its_place_in_the_table_although_rows_were_dropped() -> Result<()> {
    let table = simulated(300, |[a, ..], row, error| match row {
        3 | 8 => f64::NAN,
        100 => 40.0,
        _ => a + error,
    });
    let report = check("y ~ .", &table)?;
    assert_eq!(report.finding(InfluentialRows).unwrap().rows, [100]);
    assert_eq!(report.finding(NonNormalResiduals).unwrap().rows, [100]);
    let dropped = report.finding(DroppedRows).unwrap();
    assert_eq!((&dropped.rows, dropped.severity, report.n), (&vec![3, 8], Severity::Note, 298));
    assert_eq!(dropped.columns, ["y"]);
    Ok(())
}

#[test]
fn drift_is_autocorrelation_but_sorting_by_the_response_is_not() -> Result<()> {
    let table = simulated(300, |[a, ..], row, error| a + (row as f64 / 9.0).sin() + error);
    assert_eq!(alarms(&check("y ~ .", &table)?), [Autocorrelation]);
    let (y, mut order) = (table.numbers("y")?, (0..300).collect::<Vec<_>>());
    order.sort_by(|&i, &j| y[j].total_cmp(&y[i]));
    assert!(is_skipped(&check("y ~ .", &table.select_rows(order)?)?, Autocorrelation));
    Ok(())
}

#[test]
fn powers_of_a_column_are_not_collinearity_but_a_sum_of_columns_is() -> Result<()> {
    let table = linear(200);
    assert!(has_passed(&check("y ~ I(a + 50) + I((a + 50)^2) + b", &table)?, Collinearity));
    assert_eq!(columns(&check("y ~ a + b + I(a + b)", &table)?, Collinearity), ["I(a + b)"]);
    Ok(())
}

#[test]
fn noise_is_no_better_than_the_baseline_and_many_columns_of_it_overfit() -> Result<()> {
    let mut random = Random::new(1);
    let noise = (0..60).map(|j| Column::new(format!("z{j}"), random.normals(200)));
    let table = linear(200).with_columns(noise)?;
    assert_eq!(alarms(&check("y ~ c", &table)?), [NoBetterThanBaseline]);
    assert_eq!(alarms(&check("y ~ .", &table)?), [Overfitting]);
    Ok(())
}

#[test]
fn a_rare_class_is_a_note_and_is_judged_by_log_loss() -> Result<()> {
    let table = simulated(2000, |[a, ..], _, error| f64::from(0.4 * a + error > 1.9));
    let report = check("y ~ a", &table)?;
    assert_eq!(report.metrics[0].estimate, report.metrics[0].baseline, "accuracy gains nothing");
    assert!(has_passed(&report, NoBetterThanBaseline));
    assert_eq!(report.worst(), Some(Severity::Note));
    assert_eq!(report.finding(ClassImbalance).unwrap().class, Some(Label::number(1.0)));
    Ok(())
}

#[test]
fn a_heavy_penalty_miscalibrates() -> Result<()> {
    let settings = Check::new().pipeline(LogisticRegression::new().c(0.003));
    assert_eq!(alarms(&settings.run("y ~ .", &binary(500))?), [Miscalibration]);
    Ok(())
}

#[test]
fn copies_are_found_behind_an_identifier_but_coarse_values_may_repeat() -> Result<()> {
    let table = linear(200).select_rows((0..200).chain(10..20))?.with_column("id", 0..210)?;
    let report = check("y ~ . - id", &table)?;
    assert_eq!(report.finding(DuplicateRows).unwrap().rows, (200..210).collect::<Vec<_>>());

    for (rows, step) in [(100, 1.0), (2000, 1.0), (2000, 0.1), (2000, 0.01)] {
        let table = simulated(rows, |[a, b, _], _, error| a + b + 0.2 * error);
        let round = |one: &Column| {
            Column::new(one.name(), one.numbers().unwrap().iter().map(|x| (x / step).round()))
        };
        let coarse = Table::from_columns(table.columns().iter().map(round))?;
        let report = Check::new().pipeline(LinearRegression::new()).run("y ~ a + b", &coarse)?;
        assert!(has_passed(&report, DuplicateRows), "{report}");
    }
    Ok(())
}

#[test]
fn a_leak_is_seen_through_a_transform_a_label_and_a_sum() -> Result<()> {
    let table = linear(200);
    let leaky = table.with_column("price", table.numbers("y")?.iter().map(|y| (y / 2.0).exp()))?;
    assert_eq!(columns(&check("y ~ .", &leaky)?, TargetLeak), ["price"]);

    let table = binary(200);
    let labels = table.numbers("y")?.iter().map(|&y| if y > 0.0 { "treated" } else { "sent home" });
    assert_eq!(
        columns(&check("y ~ .", &table.with_column("care", labels)?)?, TargetLeak),
        ["care"]
    );

    let total = check("y ~ .", &simulated(200, |[a, b, _], _, _| a + b))?;
    assert_eq!((alarms(&total), total.worst()), (vec![TargetLeak], Some(Severity::Problem)));
    Ok(())
}

#[test]
fn separation_is_tested_without_the_penalty_and_a_pure_level_hides_no_curve() -> Result<()> {
    let y =
        |[a, b, _]: [f64; 3], row, error: f64| f64::from(row < 12 || a + b * b - 1.0 + error > 0.0);
    let site = (0..400).map(|row| if row < 12 { "rare" } else { "common" });
    let table = simulated(400, y).with_column("site", site)?;
    let report = check("y ~ .", &table)?;
    let finding = report.finding(Separation).unwrap();
    assert_eq!((finding.severity, &finding.rows), (Severity::Warning, &(0..12).collect()));
    assert_eq!(finding.columns, ["site"]);
    assert_eq!(columns(&report, Nonlinearity), ["b"]);

    let plain =
        Check::new().pipeline(LogisticRegression::new().c(f64::INFINITY)).run("y ~ .", &table)?;
    assert_eq!(plain.finding(Separation).unwrap().severity, Severity::Problem);
    assert!(plain.coefficients.is_none() && is_skipped(&plain, Overfitting));
    Ok(())
}
