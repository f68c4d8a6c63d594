//! Reads tab-separated files of unsigned numbers.

use std::path::Path;

/// Returns the rows of `dir/name`, each of `N` columns, made into tuples by `tuple`.
pub fn read<const N: usize, T>(
    dir: &Path,
    name: &str,
    tuple: impl Fn([u32; N]) -> T,
) -> Result<Vec<T>, String> {
    let path = dir.join(name);
    let mut text = std::fs::read(&path).map_err(|e| format!("{}: {e}", path.display()))?;
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    let mut rows = Vec::new();
    let mut row = [0u32; N];
    let (mut column, mut digits, mut value) = (0usize, 0u32, 0u32);
    for byte in text {
        let end = if column + 1 == N { b'\n' } else { b'\t' };
        if byte.is_ascii_digit() && digits < 9 {
            value = value * 10 + u32::from(byte - b'0');
            digits += 1;
        } else if byte == end && digits > 0 {
            row[column] = value;
            (column, digits, value) = (column + 1, 0, 0);
            if column == N {
                rows.push(tuple(row));
                column = 0;
            }
        } else {
            let line = rows.len() + 1;
            return Err(format!("{}:{line}: want {N} numbers of at most 9 digits", path.display()));
        }
    }
    Ok(rows)
}
