//! SVG that can be a file or a part of a page.

use fitcheck_core::Result;
use plotters::backend::SVGBackend;

use super::paint::{Medium, paint};
use crate::layout::Scene;

const SCALE: u32 = 10;
/// Attributes that only repeat SVG's defaults, and would be a third of the file.
const DEFAULTS: [&str; 3] = [r#" stroke="none""#, r#" stroke-width="1""#, r#" opacity="1""#];

pub(super) fn render(scene: &Scene, title: &str) -> Result<String> {
    let (width, height) = scene.size;
    let (across, down) = (width * SCALE, height * SCALE);
    let mut drawn = String::new();
    paint(scene, &mut SVGBackend::with_string(&mut drawn, (across, down)), SCALE, Medium::Vector)?;
    // The first line is the root's tag, which has the enlarged size.
    let body = drawn.split_once('\n').map_or("", |(_, body)| body);
    // Quotes in users' text are escaped, so only attributes match.
    let body = DEFAULTS.iter().fold(body.to_owned(), |body, default| body.replace(default, ""));
    let label = if title.is_empty() { "Plot" } else { title };
    let label = label.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\" role=\"img\" aria-label=\"{label}\" \
         style=\"max-width:100%;height:auto\" stroke-linejoin=\"round\">\n{body}"
    ))
}
