//! PNG with smooth edges.

use fitcheck_core::Result;
use plotters::backend::BitMapBackend;

use super::failure;
use super::paint::{Medium, paint};
use crate::layout::Scene;

/// Larger figures get one dot to the pixel, not two, which bounds the memory at 200 MB.
const MOST_DOUBLED_PIXELS: u32 = 4_000_000;
/// A CSS pixel is a 96th of an inch.
const PIXELS_PER_METRE: u32 = 3780;

pub(super) fn render(scene: &Scene) -> Result<Vec<u8>> {
    let dots = if scene.size.0 * scene.size.1 > MOST_DOUBLED_PIXELS { 1 } else { 2 };
    let (width, height) = (scene.size.0 * dots, scene.size.1 * dots);
    let mut large = vec![0; 12 * width as usize * height as usize];
    let mut backend = BitMapBackend::with_buffer(&mut large, (2 * width, 2 * height));
    paint(scene, &mut backend, 2 * dots, Medium::Bitmap)?;
    drop(backend);

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    let density = PIXELS_PER_METRE * dots;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: density, yppu: density, unit }));
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(&halve(&large, 6 * width as usize)).map_err(failure)?;
    writer.finish().map_err(failure)?;
    Ok(bytes)
}

/// The mean of each two-by-two block of an RGB image whose rows are `stride` bytes long.
fn halve(large: &[u8], stride: usize) -> Vec<u8> {
    let mut small = Vec::with_capacity(large.len() / 4);
    for rows in large.chunks_exact(2 * stride) {
        let (upper, lower) = rows.split_at(stride);
        for (a, b) in upper.as_chunks::<6>().0.iter().zip(lower.as_chunks::<6>().0) {
            let sum = |i: usize| a[i] as u16 + a[i + 3] as u16 + b[i] as u16 + b[i + 3] as u16 + 2;
            small.extend_from_slice(&[(sum(0) / 4) as u8, (sum(1) / 4) as u8, (sum(2) / 4) as u8]);
        }
    }
    small
}
