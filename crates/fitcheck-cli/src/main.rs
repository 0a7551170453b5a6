//! The fitcheck command: from a CSV file to a checked model.

fn main() {}
