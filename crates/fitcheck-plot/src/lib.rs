//! SVG and PNG pictures of fitcheck's results.
