//! NumPy's `.npy` format, version 1.0.

use bytemuck::Pod;

/// A type that NumPy has a name for.
pub trait Element: Pod {
    /// Its kind and its size in bytes.
    const CODE: &str;
}

impl Element for u8 {
    const CODE: &str = "u1";
}

impl Element for u32 {
    const CODE: &str = "u4";
}

impl Element for f32 {
    const CODE: &str = "f4";
}

/// What comes before the values, which follow as they lie in memory, last axis fastest.
pub fn header<T: Element>([rows, columns, depth]: [u32; 3]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    /// With the magic and this length's own two bytes, a multiple of 64.
    const LENGTH: u16 = 118;
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let (code, shape) = (T::CODE, format!("({rows}, {columns}, {depth})"));
    let text = format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': {shape}, }}");
    let text = format!("{text:<0$}\n", usize::from(LENGTH) - 1);
    [MAGIC, &LENGTH.to_le_bytes(), text.as_bytes()].concat()
}
