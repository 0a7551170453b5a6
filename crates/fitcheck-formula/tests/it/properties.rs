//! No text panics or hangs, and whatever is accepted is consistent.

use fitcheck_core::{Random, Response, Result, Rows, Task, Transform, Transformer, View};
use fitcheck_formula::{Formula, Schema};
use fitcheck_table::Table;

use crate::support::made;

/// How many texts each test tries; `FITCHECK_CASES` asks for a longer run.
pub(crate) fn cases(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("FITCHECK_CASES").ok().and_then(|count| count.parse().ok()).unwrap_or(quick)
}

pub(crate) fn pick<'a>(random: &mut Random, choices: &'a str) -> &'a str {
    let choices: Vec<_> = choices.split(' ').collect();
    choices[random.below(choices.len())]
}

const PIECES: &str = "~ ~ + - : * / ^ ( ( ) ) , = == != < >= & | ! %in% %% % ` ' \" \\ . .. 0 1 2 1e 1e- \
    1e999 .5 3L x y a b l é 産 \u{301} \n \0 \u{a0} 🙂 I( log( poly( ns( c( factor( splines:: TRUE raw";

fn expression(random: &mut Random, depth: usize) -> String {
    if depth == 0 || random.below(4) == 0 {
        return pick(random, "x x x z z a b l gap hole huge . 0 1 2 3 1e308 'u' TRUE pi").into();
    }
    let shape = pick(
        random,
        "_+_ _+_ _-_ _*_ _:_ _/_ _^2 _%in%_ (_) -_ I(_) I(_^_) I(_>_) I(_==_) I(!_) I(_%%_) log(_) \
         exp(_) scale(_) scale(_,_,_) sd(_) pmax(_,_) factor(_) factor(_,c(_,_)) relevel(_,_) \
         poly(_,_) poly(_,3) poly(_,2,TRUE) ns(_,3) ns(_,_) ns(_,knots=c(_,_)) ns(_,knots=1:3) \
         ns(_,2,intercept=TRUE,Boundary.knots=c(_,_)) offset(_)",
    );
    shape.chars().map(|c| if c == '_' { expression(random, depth - 1) } else { c.into() }).collect()
}

fn awkward() -> Result<Table> {
    made()?
        .head(12)
        .with_column("gap", (0..12).map(|row| (row % 5 > 0).then_some(row % 4)))?
        .with_column("hole", (0..12).map(|row| [None, Some("m"), Some("n")][row % 3]))?
        .with_column("huge", (0..12).map(|row| [-1e308, 1e308, 5e-324, 0.0][row % 4]))
}

/// Takes `text` as far as it goes. It is `Ok` if a design came out.
fn exercise(text: &str, table: &Table, random: &mut Random) -> Result<()> {
    let impute = (random.below(3) == 0).then_some(fitcheck_core::matrix::Impute::Median);
    let formula = Formula::parse(text)?.impute(impute);
    let printed = formula.to_string();
    if !text.contains(char::is_control) {
        assert_eq!(Formula::parse(&printed).map(|again| again.to_string()), Ok(printed), "{text}");
    }
    let view = View::new(table).subset(&Rows::all(12 - random.below(2) * random.below(12)))?;
    _ = (formula.encode(table, Task::Classification), formula.learns(&view));
    let schema = match random.below(2) {
        0 => formula.fit_view(&view)?,
        _ => formula.learn(&view)?,
    };
    let saved = serde_json::to_string(&schema).expect(text);
    assert_eq!(serde_json::from_str::<Schema>(&saved).expect(text), schema, "{text}");

    _ = schema.response(table, Task::Regression);
    let usable = View::new(table).without_rows(&schema.incomplete_rows(table)?);
    let usable = usable.without_rows(&schema.unseen_rows(&usable)?);
    schema.design(table)?.offset(usable.rows())?;
    let design = schema.transform_view(&usable)?;
    assert_eq!(design.dim(), (usable.row_count(), schema.column_names().len()), "{text}");
    assert!(design.iter().all(|value| value.is_finite()), "{text}");
    Ok(())
}

#[test]
fn arbitrary_text_gives_a_design_or_an_error() -> Result<()> {
    let table = awkward()?;
    let accepted = cases(10_000).filter(|&seed| {
        let mut random = Random::new(seed);
        let mut text = String::from(pick(&mut random, " ~ y~"));
        (0..random.below(9)).for_each(|_| text += pick(&mut random, PIECES));
        exercise(&text, &table, &mut random).is_ok()
    });
    assert!(accepted.count() > 20);
    Ok(())
}

#[test]
fn any_grammatical_formula_gives_a_design_or_an_error() -> Result<()> {
    let table = awkward()?;
    let accepted = cases(4_000).filter(|&seed| {
        let mut random = Random::new(seed);
        let left = if random.below(5) == 0 { expression(&mut random, 2) } else { "y".into() };
        let text = format!("{left} ~ {}", expression(&mut random, 1 + seed as usize % 4));
        exercise(&text, &table, &mut random).is_ok()
    });
    assert!(accepted.count() > 500);
    Ok(())
}
