//! Checks a model of fuel economy, follows the report's advice, and checks again.
//!
//! Run it from the repository's root. It writes `target/check.html` and `target/check-panel.png`.

use fitcheck::prelude::*;

fn main() -> Result<()> {
    let cars = Table::read_csv("datasets/mtcars.csv")?;

    let report = check("mpg ~ wt + hp", &cars)?;
    println!("{report}\n");
    report.save_html("target/check.html")?;
    lm("mpg ~ wt + hp", &cars)?.plot().save("target/check-panel.png")?;

    let mended = check("log(mpg) ~ log(wt) + log(hp)", &cars)?;
    println!("With logarithms. {}", mended.verdict);
    Ok(())
}
