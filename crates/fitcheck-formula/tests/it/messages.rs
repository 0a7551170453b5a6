//! What a user is told about a formula or data that cannot work.

use fitcheck_core::ErrorKind::{
    self, Degenerate, InvalidValue, NotFinite, Syntax, TooFewValues, UnknownColumn, UnseenLevel,
    WrongType,
};
use fitcheck_core::{Result, Transform};
use fitcheck_table::Table;

use crate::support::{dataset, learn, refused, small};

#[test]
fn syntax_errors_point_at_their_place() -> Result<()> {
    // The mark is where the message must put it.
    for (marked, problem) in [
        ("▶", "a `~` is needed"),
        ("y ▶= x", "a `~` is needed"),
        ("y ~ x +▶", "ends too soon"),
        ("y ~ x + ▶* g", "`*` has nothing before it"),
        ("y ~ log▶(x", "never closed"),
        ("y ~ x▶)", "closes nothing"),
        ("größe ~ soil ▶type", "back-quotes"),
        ("y ~ ▶`soil", "never closed"),
        ("y ~ ▶2x", "starts with a digit"),
        ("y ~ d▶$x", "`$` has no meaning"),
        ("y ~ x▶, g", "join terms with `+`"),
        ("y ~ x ▶~ g", "a `~` cannot"),
        ("y ~ I(1 < x ▶< 3)", "do not chain"),
        ("y ~ ▶2 * x", "inside `I()`"),
        ("y ~ x/▶1", "inside `I()`"),
        ("y ~ x^▶0.5", "whole power"),
        ("y ~ ▶x > 2", "inside `I()`"),
        ("y ~ x + (▶1 | g)", "random effects"),
        ("y ~ ▶'x'", "back-quotes"),
        ("y ~ ▶ln(x)", "no function `ln`"),
        ("y ~ log(▶.)", "among terms"),
        ("y ~ log(▶poly(x, 2))", "cannot stand inside"),
        ("y ~ poly(x, rwa = ▶TRUE)", "takes x, degree, raw"),
        ("y ~ poly(x, ▶y)", "whole number"),
        ("y ~ sqrt(x, ▶2)", "one argument too many"),
        ("y ~ g - ▶offset(x)", "can only be added"),
        ("y ~ g * ▶offset(x)", "can only be added"),
        ("y ~ x + x:▶y", "also a predictor"),
        ("▶poly(y, 2) ~ x", "one column"),
        ("▶relevel(g, 'b') ~ x", "always sorted"),
    ] {
        let position = marked.chars().take_while(|&c| c != '▶').count() + 1;
        let place = format!("character {position} of the formula ({marked})");
        refused(learn(&marked.replace('▶', ""), &small()?), Syntax, &[&place, problem]);
    }
    Ok(())
}

#[test]
fn a_misspelled_column_gets_a_suggestion_wherever_it_stands() -> Result<()> {
    let table = dataset("mtcars")?;
    for formula in ["mpg ~ dsip", "dsip ~ wt", "mpg ~ log(dsip)", "mpg ~ . - model - dsip"] {
        refused(learn(formula, &table), UnknownColumn, &["mtcars.csv", "did you mean `disp`"]);
    }
    Ok(())
}

#[test]
fn a_term_that_is_not_finite_names_its_line_and_cause() -> Result<()> {
    let table = dataset("mtcars")?;
    for (term, line, cause) in [
        ("log(am)", 5, "`log(am)` is -inf where `am` is 0"),
        ("sqrt(wt - 2)", 20, "`sqrt(wt - 2)` is NaN where `wt` is 1.615"),
        ("scale(log(am))", 5, "`scale(log(am))` is -inf"),
        ("factor(cyl):I(hp/am)", 5, "`factor(cyl):I(hp/am)` is inf"),
        ("I(log(wt - 2) > 0)", 20, "is NaN where `wt` is 1.615"),
    ] {
        let design = learn(&format!("mpg ~ {term}"), &table).and_then(|s| s.transform(&table));
        refused(design, NotFinite, &[&format!("mtcars.csv, line {line}"), cause]);
    }
    let schema = learn("mpg ~ offset(log(am))", &table)?;
    refused(
        schema.design(&table)?.offset(&(0..32).into()),
        NotFinite,
        &["line 5", "offset(log(am))"],
    );
    Ok(())
}

#[test]
fn data_that_cannot_support_a_term_are_named() -> Result<()> {
    let table = small()?
        .with_column("same", [0.1; 6])?
        .with_column("one", ["k"; 6])?
        .with_column("tied", [0, 0, 0, 0, 1, 2])?
        .with_column("huge", [1.0, f64::INFINITY, 3.0, 4.0, 5.0, 6.0])?
        .with_column("none", [f64::NAN; 6])?;
    let cases: [(&str, ErrorKind, &str); 12] = [
        ("scale(same)", Degenerate, "term `scale(same)`: the values are all the same"),
        ("one", Degenerate, "term `one`: the factor has only one level"),
        ("poly(tied, 3)", TooFewValues, "needs 4 distinct values, not 3"),
        ("ns(tied, 2)", Degenerate, "lower `df`"),
        ("ns(x, knots = 9)", Degenerate, "between the ends, 1 and 6"),
        ("huge", NotFinite, "row index 1, column `huge`: the value is inf"),
        ("x + none", TooFewValues, "6 in `none`"),
        ("log(g)", WrongType, "the column `g` is text"),
        ("I(x == 'a')", WrongType, "\"a\" is text"),
        ("relevel(g, 'd')", InvalidValue, "a, b, c"),
        ("relevel(factor(y), 11)", InvalidValue, "in quotes"),
        ("factor(g, levels = c('a', 'b'))", UnseenLevel, "lacks \"c\""),
    ];
    for (terms, kind, message) in cases {
        refused(
            learn(&format!("y ~ {terms}"), &table).and_then(|s| s.transform(&table)),
            kind,
            &[message],
        );
    }
    refused(learn("y ~ x", &table.head(0)), TooFewValues, &["empty"]);
    refused(learn("~ 1", &Table::new()), TooFewValues, &["empty"]);
    Ok(())
}

#[test]
fn control_characters_never_reach_a_message() -> Result<()> {
    let table = small()?.with_column("\x1b[2J", ["\x1b"; 6])?;
    for formula in
        ["y ~ \x1b", "y ~ .", "y ~ log(`\x1b[2J`)", "y ~ `\x1b`(x)", "y ~ relevel(g, '\x1b')"]
    {
        let message = learn(formula, &table).expect_err(formula).to_string();
        assert!(message.contains("\\u{1b}") && !message.contains('\x1b'), "{message:?}");
    }
    Ok(())
}
