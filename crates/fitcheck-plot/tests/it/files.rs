//! Saving, and the pixels of a PNG.

use std::{fs, io::Cursor};

use fitcheck_core::ErrorKind;
use fitcheck_plot::prelude::*;

use crate::picture::Picture;

fn figure() -> Figure {
    Figure::new().with(Layer::points([1, 2, 4], [3, 1, 2])).size(300, 200)
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |name: &str| {
        let path = folder.path().join(name);
        figure().save(&path).map(|()| fs::read(path).unwrap())
    };
    assert_eq!(saved("a.svg").unwrap(), figure().to_svg().unwrap().into_bytes());
    assert_eq!(saved("a.PNG").unwrap(), figure().to_png().unwrap());
    assert_eq!(saved("a.pdf").unwrap_err().remedy(), "end it in .svg or .png");
    assert_eq!(saved("absent/a.svg").unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_failed_save_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.svg");
    fs::write(&path, "old").unwrap();
    assert!(Figure::new().save(&path).is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
}

#[test]
fn a_png_shows_what_the_svg_shows() {
    let mut reader =
        png::Decoder::new(Cursor::new(figure().to_png().unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (600, 400));
    let pixels = pixels.as_chunks::<3>().0;
    let Color(red, green, blue) = Color::BLUE;
    for dot in Picture::of(&figure()).drawn("circle") {
        let (x, y) = dot.points[0];
        assert_eq!(pixels[(2.0 * y) as usize * 600 + (2.0 * x) as usize], [red, green, blue]);
    }
    // Three discs of radius 7 dots, less their blended rims.
    let solid = pixels.iter().filter(|&&pixel| pixel == [red, green, blue]).count();
    assert!((380..=480).contains(&solid), "{solid}");
}
