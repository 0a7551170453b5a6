//! Whether rows were left out.

use fitcheck_core::output::listing;

use super::judgement::{Judgement, Scale};
use super::{Checked, percent, quoted};
use crate::Severity;
use crate::study::Study;

const SHARE: Scale = Scale("share of rows dropped", 0.1);
const PROBLEM: f64 = 0.5;

pub(super) fn judge(study: &Study) -> Checked {
    let (dropped, total) = (&study.dropped, study.table.row_count());
    if dropped.is_empty() {
        return Ok(Judgement::pass("No row was dropped."));
    }
    let required = study.schema.formula().required_columns(&study.table)?;
    let mut read: Vec<_> = required.iter().map(|column| column.name()).collect();
    read.extend(study.weights_name.as_deref());
    let lacking =
        study.table.columns().iter().filter(|one| one.has_missing() && read.contains(&one.name()));
    let is_complete = |&&row: &&usize| !lacking.clone().any(|one| one.is_missing(row));
    let ungrouped = dropped.iter().filter(is_complete).count();
    let lacking =
        lacking.map(|one| (one.name(), dropped.iter().filter(|&&row| one.is_missing(row)).count()));
    let mut counts: Vec<_> = lacking.filter(|&(_, count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

    let evidence = SHARE.at(dropped.len() as f64 / total as f64);
    let mut places: Vec<_> =
        counts.iter().map(|(name, count)| format!("{count} in {}", quoted(name))).collect();
    places.extend((ungrouped > 0).then(|| format!("{ungrouped} without a group")));
    let message = format!(
        "{} of {total} rows ({}) {} dropped for missing values: {}.",
        dropped.len(),
        percent(evidence.size),
        if dropped.len() == 1 { "was" } else { "were" },
        listing(&places)
    );
    let (severity, advice) = match evidence.matters() {
        true => (
            evidence.severity(PROBLEM),
            "Impute the values or leave out the emptiest column, since the remaining rows may not be typical.",
        ),
        false => (Severity::Note, "Check that these rows are not special in some way."),
    };
    let judgement = Judgement::found(severity, message, advice).because(evidence);
    Ok(judgement.rows(dropped.iter().copied()).columns(counts.into_iter().map(|(name, _)| name)))
}
