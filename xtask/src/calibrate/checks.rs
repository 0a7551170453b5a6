//! How often `check` raises a false alarm, and how often it finds a planted fault.

mod scenarios;

use anyhow::Result;
use fitcheck::output::TextTable;
use fitcheck::prelude::{FindingId, Random, Severity};
use rayon::prelude::*;

use self::scenarios::{CORRECT, Change, Draft, FAULTS, FAULTY_ROWS, Kind};

/// The checks were tuned on seed 1, so the figures come from another.
const SEED: u64 = 2;

/// The numbers of rows, each with its number of runs for a design.
const SIZES: [(usize, usize); 6] =
    [(50, 1000), (100, 1000), (500, 400), (2_000, 200), (10_000, 60), (100_000, 12)];
const FAULT_RUNS: usize = 200;

const MOST_ALARMS: f64 = 0.07;
const LEAST_POWER: f64 = 0.9;

/// Prints the figures and returns the goals that they miss.
pub(super) fn run() -> Result<Vec<String>> {
    let mut missed = Vec::new();
    false_alarms(&mut missed)?;
    power(&mut missed)?;
    Ok(missed)
}

/// The warnings and problems of each run. Class imbalance is only ever a note, and counts if `wanted`.
fn simulate(
    cell: usize,
    (kind, n, change): (Kind, usize, Change),
    runs: usize,
    wanted: Option<FindingId>,
) -> Result<Vec<Vec<FindingId>>> {
    let one = |run: usize| {
        let mut draft = Draft::new(kind, n, Random::stream(SEED, (cell * 1_000_000 + run) as u64));
        change(&mut draft);
        let notes = wanted.filter(|&id| id == FindingId::ClassImbalance);
        let findings = draft.report()?.findings.into_iter();
        let raised = findings.filter(|one| one.severity > Severity::Note || Some(one.id) == notes);
        Ok(raised.map(|one| one.id).collect())
    };
    (0..runs).into_par_iter().map(one).collect()
}

fn share(runs: &[Vec<FindingId>], counts: impl Fn(&[FindingId]) -> bool) -> f64 {
    runs.iter().filter(|run| counts(run)).count() as f64 / runs.len() as f64
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The check other than `except` that fired most often, with its rate.
fn commonest(runs: &[Vec<FindingId>], except: Option<FindingId>) -> String {
    let others = FindingId::ALL.iter().filter(|&&id| Some(id) != except);
    let rates = others.map(|id| (id, share(runs, |run| run.contains(id))));
    let most = rates.filter(|one| one.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
    most.map_or(String::new(), |(id, rate)| format!("{id} {}", percent(rate)))
}

fn false_alarms(missed: &mut Vec<String>) -> Result<()> {
    let designs = CORRECT.iter().map(|design| design.0);
    let header =
        ["model", "rows", "runs each"].into_iter().chain(designs).chain(["all", "commonest"]);
    let mut table = TextTable::new(header).left_aligned([0, CORRECT.len() + 4]);
    let mut cell = FAULTS.len();
    for kind in [Kind::Linear, Kind::Logistic] {
        for (n, runs) in SIZES {
            let mut cells = vec![format!("{kind:?}"), n.to_string(), runs.to_string()];
            let mut all = Vec::new();
            for &(name, change) in CORRECT {
                let some = simulate(cell, (kind, n, change), runs, None)?;
                let rate = share(&some, |run| !run.is_empty());
                // A few runs cannot place one design's rate, but all designs together are judged too.
                if rate > MOST_ALARMS && runs >= 200 {
                    let worst = commonest(&some, None);
                    missed.push(format!(
                        "{kind:?}, {name}, n = {n}: {} false alarms ({worst})",
                        percent(rate)
                    ));
                }
                cells.push(percent(rate));
                all.extend(some);
                cell += 1;
            }
            let rate = share(&all, |run| !run.is_empty());
            if rate > MOST_ALARMS {
                missed.push(format!("{kind:?}, n = {n}: {} false alarms", percent(rate)));
            }
            table.row(cells.into_iter().chain([percent(rate), commonest(&all, None)]));
        }
    }
    println!("Reports of correct models with any warning or problem\n\n{table}\n");
    Ok(())
}

fn power(missed: &mut Vec<String>) -> Result<()> {
    let header = ["model", "finding", "fault", "found", "commonest other finding"];
    let mut table = TextTable::new(header).left_aligned([0, 1, 2, 4]);
    for (cell, &(kind, id, fault, change)) in FAULTS.iter().enumerate() {
        let runs = simulate(cell, (kind, FAULTY_ROWS, change), FAULT_RUNS, Some(id))?;
        let rate = share(&runs, |run| run.contains(&id));
        if rate < LEAST_POWER {
            missed.push(format!("{kind:?}, {fault}: {id} found in {}", percent(rate)));
        }
        table.row([
            format!("{kind:?}"),
            id.to_string(),
            fault.into(),
            percent(rate),
            commonest(&runs, Some(id)),
        ]);
    }
    println!("Planted faults, in {FAULT_RUNS} runs of {FAULTY_ROWS} rows each\n\n{table}\n");
    Ok(())
}
