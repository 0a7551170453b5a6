//! A report in a terminal.

use std::fmt;

use fitcheck_core::output::{TextTable, printable};

use super::{SCORE_HEADER, score_cells};
use crate::{FindingId, Report, Severity};

const WIDTH: usize = 100;

/// `text` after `lead`, broken at spaces, with later lines under its start.
fn wrapped(lead: &str, text: &str) -> String {
    let indent = lead.chars().count();
    let (mut all, mut column) = (lead.to_owned(), indent);
    for word in printable(text).split(' ') {
        let length = word.chars().count();
        if column > indent && column + length >= WIDTH {
            all += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            all.push(' ');
            column += 1;
        }
        all += word;
        column += length;
    }
    all
}

/// The verdict first. The alternate form, `{:#}`, has ANSI colours.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_coloured = f.alternate();
        let paint = |severity: Option<Severity>, text: &str| {
            let code = match severity {
                Some(Severity::Problem) => 31,
                Some(Severity::Warning) => 33,
                Some(Severity::Note) => 36,
                None => 32,
            };
            if is_coloured { format!("\x1b[1;{code}m{text}\x1b[0m") } else { text.to_owned() }
        };
        let alarm = self.worst().filter(|&worst| worst > Severity::Note);
        writeln!(f, "{}\n", paint(alarm, &self.verdict))?;
        write!(f, "{}\n{}", wrapped("", &self.formula), wrapped("", &self.description()))?;

        for finding in &self.findings {
            let severity = paint(Some(finding.severity), &finding.severity.to_string());
            write!(f, "\n\n{severity}: {} [{}]", finding.id.words()[2], finding.id)?;
            write!(f, "\n{}", wrapped("  ", &finding.message))?;
            let evidence = finding.evidence.as_ref().map(|all| ("Evidence", all.to_string()));
            let advice = ("What to do", finding.advice.clone());
            for (heading, text) in self.places(finding).into_iter().chain(evidence).chain([advice])
            {
                write!(f, "\n{}", wrapped(&format!("  {heading}: "), &text))?;
            }
        }

        if let Some(splitter) = &self.splitter {
            let mut table = TextTable::new(SCORE_HEADER);
            self.metrics.iter().for_each(|score| table.row(score_cells(score)));
            write!(f, "\n\nCross-validation by {splitter}")?;
            table.to_string().lines().try_for_each(|line| write!(f, "\n  {line}"))?;
        }
        let passed = self.passed.iter().map(|one| (one.id, &one.message)).collect();
        let skipped = self.not_applicable.iter().map(|one| (one.id, &one.reason)).collect();
        let lists: [(_, Vec<(FindingId, _)>); 2] =
            [(paint(None, "Passed"), passed), ("Not applicable".into(), skipped)];
        for (heading, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            write!(f, "\n\n{heading}")?;
            list.iter().try_for_each(|(id, text)| {
                write!(f, "\n{}", wrapped(&format!("  {id:<25}"), text))
            })?;
        }
        for (index, remark) in self.remarks().enumerate() {
            let gap = if index == 0 { "\n\n" } else { "\n" };
            write!(f, "{gap}{}", wrapped("Remark: ", &remark.message))?;
        }
        Ok(())
    }
}
