//! Text, JSON and the page.

use fitcheck_core::Result;
use fitcheck_report::prelude::*;
use fitcheck_table::{Column, Table};

use crate::{dataset, simulated};

#[test]
fn json_has_the_keys_that_scripts_rely_on() -> Result<()> {
    let json =
        serde_json::to_value(check("body_mass_g ~ bill_length_mm", &dataset("penguins"))?).unwrap();
    assert_eq!(json["n"], 342);
    assert_eq!(json["warnings"][0]["kind"], "dropped_rows");
    let last = json["findings"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["id"], &last["severity"]), (&"dropped_rows".into(), &"note".into()));
    assert_eq!(last["lines"], serde_json::json!([5, 273]));
    assert!(last["message"].is_string() && json["metrics"]["rmse"]["estimate"].is_f64());
    Ok(())
}

#[test]
fn text_opens_with_the_verdict_and_has_colour_only_on_request() -> Result<()> {
    let report = check("body_mass_g ~ bill_length_mm", &dataset("penguins"))?;
    let text = report.to_string();
    assert!(text.starts_with("Use this model with care: 2 warnings, 1 note, 7 checks passed.\n"));
    assert!(text.contains("Lines: 5, 273") && text.lines().all(|line| line.chars().count() <= 100));
    assert!(FindingId::ALL.iter().all(|id| text.contains(&id.to_string())));
    assert!(!text.contains('\x1b') && format!("{report:#}").contains('\x1b'));
    Ok(())
}

#[test]
fn the_page_is_in_order_and_needs_no_other_file() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    check("mpg ~ wt + hp", &dataset("mtcars"))?.save_html(&path)?;
    let page = std::fs::read_to_string(path).unwrap();
    let parts = [
        "with care",
        "What to do",
        "Residuals against fitted",
        ">Coefficients<",
        ">baseline<",
        "Learning curve",
    ];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted());
    assert!(["<script", "<link", "src=", "href=\"h"].iter().all(|outside| !page.contains(outside)));
    Ok(())
}

#[test]
fn names_and_levels_stay_text() -> Result<()> {
    const NAME: &str = "<b>&\"dose\"\x1b[2J";
    let table =
        simulated(200, |[a, b, _], row, error| f64::from(row < 9 || a + b * b + error > 1.0));
    let table = Table::from_columns([
        table.column("a")?.clone(),
        table.column("b")?.renamed(NAME),
        Column::new("<i>site", (0..200).map(|row| if row < 9 { "</svg><u>" } else { "<s>" })),
        Column::new("y", table.numbers("y")?.iter().map(|&y| if y > 0.0 { "<q>" } else { "<a>" })),
    ])?;
    let report = check("y ~ .", &table)?;
    assert_eq!(report.finding(FindingId::Nonlinearity).unwrap().columns, [NAME]);
    let page = report.to_html()?;
    assert!(
        ["<b>", "<i>s", "<u>", "<s>", "<q>", "<a>", "\x1b"].iter().all(|raw| !page.contains(raw))
    );
    assert!(
        page.contains("Binned residuals against &lt;b&gt;") && page.contains("<code>&lt;b&gt;")
    );
    assert!(!report.to_string().contains('\x1b'));
    Ok(())
}
