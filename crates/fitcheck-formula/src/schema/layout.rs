//! The columns of each term, and their names.

use fitcheck_core::output::printable;
use fitcheck_core::{Error, Label, Result};

use super::Term;
use crate::limits;
use crate::terms::{Member, Plan};
use crate::variables::{Factor, Shape};

/// The terms and the names of all columns. Within a term, the first variable varies fastest.
pub(super) fn lay_out(plan: &Plan, levels: &[Vec<Label>]) -> Result<(Vec<Term>, Vec<String>)> {
    let (mut terms, mut names, mut bytes) = (Vec::new(), Vec::new(), 0);
    for members in &plan.terms {
        let label = plan.label(members);
        let parts: Vec<_> = members.iter().map(|member| suffixes(plan, levels, member)).collect();
        let width = parts.iter().fold(1, |width, part| part.len().saturating_mul(width));
        if width > limits::COLUMNS - names.len() {
            let counts: Vec<_> = parts.iter().map(|part| part.len().to_string()).collect();
            return Err(too_large(&label, &counts.join(" × ")));
        }
        let start = names.len();
        bytes += label.len();
        for mut index in 0..width {
            let mut name = String::new();
            for (member, part) in members.iter().zip(&parts) {
                let separator = if name.is_empty() { "" } else { ":" };
                name.extend([
                    separator,
                    &plan.variables[member.variable].label,
                    &part[index % part.len()],
                ]);
                index /= part.len();
            }
            bytes += name.len();
            if bytes > limits::NAMES {
                let problem = format!("the columns' names take more than {} bytes", limits::NAMES);
                return Err(limits::exceeded(problem, "shorten the names and levels"));
            }
            names.push(name);
        }
        terms.push(Term { label, columns: start..names.len() });
    }
    Ok((terms, names))
}

/// What follows a variable's label in the name of each of its columns.
fn suffixes(plan: &Plan, levels: &[Vec<Label>], member: &Member) -> Vec<String> {
    match plan.variables[member.variable].shape {
        Shape::Factor(_) => {
            let coded = &levels[member.variable][usize::from(member.contrasts)..];
            coded.iter().map(Factor::name).collect()
        }
        Shape::Powers { degree: width @ 2.., .. } | Shape::Basis { width: width @ 2.., .. } => {
            (1..=width).map(|column| column.to_string()).collect()
        }
        _ => vec![String::new()],
    }
}

fn too_large(term: &str, columns: &str) -> Error {
    let limit = limits::COLUMNS;
    let problem = format!("the {columns} columns of `{term}` take the design past {limit}");
    limits::exceeded(printable(&problem), "leave out ID columns, or merge levels before crossing")
}
