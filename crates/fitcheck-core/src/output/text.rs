//! Numbers and tables as terminal text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// `value` to `digits` significant digits, with an exponent where that is easier to read.
///
/// NaN, which stands for "undefined" in results, prints as `NA`.
///
/// ```
/// use fitcheck_core::output::significant;
///
/// assert_eq!(significant(4.2208219, 4), "4.221");
/// assert_eq!(significant(-1.5e-7, 3), "-1.50e-7");
/// ```
pub fn significant(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return "NA".into();
    }
    if value == 0.0 {
        return "0".into();
    }
    let decimals = digits.clamp(1, 17) - 1;
    let scientific = format!("{value:.decimals$e}");
    match scientific.split_once('e').and_then(|(_, power)| power.parse::<i32>().ok()) {
        Some(power @ -4..=8) => format!("{value:.*}", (decimals as i32 - power).max(0) as usize),
        _ => scientific,
    }
}

/// A p-value to three digits; one that has underflowed prints as a bound.
pub fn p_value(p: f64) -> String {
    if p < 1e-300 { "<1e-300".into() } else { significant(p, 3) }
}

/// The first few `items` joined by commas, with a count of the rest.
pub fn listing<T: fmt::Display>(items: &[T]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<_> = items.iter().take(SHOWN).map(|item| printable(&item.to_string())).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// `text` with its control characters escaped, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => safe.extend(character.escape_default()),
            false => safe.push(character),
        }
    }
    safe
}

/// Rows of text that print in aligned columns: the first to the left, the rest to the right.
#[derive(Clone, Debug)]
pub struct TextTable {
    lines: Vec<Vec<String>>,
    left: Vec<usize>,
}

impl TextTable {
    /// A table with this header.
    pub fn new<T: ToString>(header: impl IntoIterator<Item = T>) -> Self {
        let mut table = Self { lines: Vec::new(), left: vec![0] };
        table.row(header);
        table
    }

    /// Aligns these columns to the left, and all others to the right.
    pub fn left_aligned(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { left: columns.into_iter().collect(), ..self }
    }

    /// Adds a row.
    pub fn row<T: ToString>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.lines.push(cells.into_iter().map(|cell| printable(&cell.to_string())).collect());
    }
}

/// The last line has no line break.
impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.lines.iter().map(Vec::len).max().unwrap_or(0)];
        for line in &self.lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.width().max(*width);
            }
        }
        let pad = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.width());
            if self.left.contains(&column) {
                format!("{cell}{gap}")
            } else {
                format!("{gap}{cell}")
            }
        };
        for (index, line) in self.lines.iter().enumerate() {
            let cells: Vec<_> = line.iter().enumerate().map(pad).collect();
            write!(f, "{}{}", if index == 0 { "" } else { "\n" }, cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
