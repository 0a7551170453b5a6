//! Users' text stays text, on the page, and clear of other text.

use ab_glyph::{Font as _, FontRef};
use fitcheck_core::ErrorKind;
use fitcheck_plot::{Font, prelude::*};

use crate::picture::{Picture, Text};

fn everywhere(words: &str) -> Figure {
    Figure::new()
        .with(Layer::bars([words, "short"], [1, 2]).name(words))
        .with(Layer::points([1], [0]).color_by(words, [1]))
        .with(Layer::labels([1], [0], [words]))
        .title(words)
        .subtitle(words)
        .axis_labels(words, words)
        .note(words)
}

/// The left, top, right and bottom of a text.
fn bounds(Text { text, at, size, anchor, turned }: &Text) -> [f64; 4] {
    let face = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
    let ids: Vec<_> = text.chars().map(|letter| face.glyph_id(letter)).collect();
    let advances: f32 = ids.iter().map(|&id| face.h_advance_unscaled(id)).sum();
    let kerning: f32 = ids.windows(2).map(|pair| face.kern_unscaled(pair[0], pair[1])).sum();
    let length = f64::from(advances + kerning) / 2048.0 * size;
    let before = match anchor.as_str() {
        "start" => 0.0,
        "middle" => length / 2.0,
        _ => length,
    };
    match turned {
        false => [at.0 - before, at.1, at.0 - before + length, at.1 + 0.95 * size],
        true => [at.0, at.1 + before - length, at.0 + 0.95 * size, at.1 + before],
    }
}

#[track_caller]
fn assert_legible(figure: &Figure) -> Picture {
    let picture = Picture::of(figure);
    let boxes: Vec<_> = picture.texts.iter().map(|text| (&text.text, bounds(text))).collect();
    for (index, (text, a)) in boxes.iter().enumerate() {
        let on_page =
            a[0] >= 0.0 && a[1] >= 0.0 && a[2] <= picture.size.0 && a[3] <= picture.size.1;
        assert!(on_page, "{text} is cut off");
        for (other, b) in &boxes[..index] {
            let apart = a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1];
            assert!(apart, "{text} collides with {other}");
        }
    }
    picture
}

#[test]
fn markup_stays_text() {
    let words = r#"</text><b a="1">&'"#;
    let picture = Picture::of(&everywhere(words).size(640, 440));
    assert_eq!(picture.texts.iter().filter(|text| text.text == words).count(), 9);
}

#[test]
fn control_characters_are_spelled_out() {
    let picture = Picture::of(&everywhere("a\0b\u{1b}c\nd\u{ffff}"));
    assert!(picture.says("a\\u{0}b\\u{1b}c\\nd\u{fffd}"));
}

#[test]
fn long_text_wraps_without_loss() {
    let words = "mean arterial pressure on the third day after admission to hospital";
    let picture = assert_legible(&everywhere(words).size(640, 520));
    assert!(!picture.says("…"));
}

#[test]
fn endless_text_is_cut_short() {
    assert!(assert_legible(&everywhere(&"W".repeat(100_000)).size(700, 600)).says("…"));
}

#[test]
fn crowded_labels_do_not_collide() {
    let names = |count: usize| (0..count).map(|index| format!("measurement_{index}"));
    let tight = (0..40).map(|index| f64::from(index) / 400.0);
    let figures = [
        Layer::bars(names(60), 0..60),
        Layer::bars(names(1000), 0..1000),
        Layer::cells(names(12), names(12), 0..144),
        Layer::points(0..200, 0..200).group_by(names(200)),
        Layer::points([-1.234e7, 9.876e7], [1e-300, 1e300]),
        Layer::labels(tight.clone(), tight.map(|y| y * y), names(40)),
    ];
    for figure in figures.map(|layer| Figure::new().with(layer)) {
        assert_legible(&figure);
        assert_legible(&figure.size(300, 260));
    }
}

#[test]
fn a_callers_font_sets_the_text() {
    let figure = Figure::new().with(Layer::points([1], [1])).title("Title");
    let serif = figure.clone().font(Font::new("DejaVu Serif", dejavu::serif::regular()).unwrap());
    assert!(serif.to_svg().unwrap().contains("DejaVu Serif"));
    assert_ne!(serif.to_png().unwrap(), figure.to_png().unwrap());
    assert_eq!(Font::new("Mine", *b"no font").unwrap_err().kind(), ErrorKind::Syntax);
}
