//! Not written yet.

/// Prints the figures and returns the goals that they miss.
pub(super) fn run() -> anyhow::Result<Vec<String>> {
    anyhow::bail!("not written yet")
}
