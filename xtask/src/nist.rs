//! Not written yet.

pub(crate) fn run(_folder: &std::path::Path) -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}
