//! Writes test models, and reads back what a scene draws.

use std::io::Cursor;

use base64::Engine;
use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

use crate::scene::Scene;
use crate::scene::load::{LoadError, load};
use crate::settings::{Framing, Import};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// Writes the files into a new folder and loads the first.
pub fn load_files(files: &[(&str, &[u8])]) -> Result<Scene, LoadError> {
    load_as(&Import::default(), files)
}

pub fn boxed() -> Import {
    Import { framing: Framing::Box, ..Import::default() }
}

pub fn load_as(import: &Import, files: &[(&str, &[u8])]) -> Result<Scene, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    load(&folder.path().join(files[0].0), import, &|_| {})
}

/// Every triangle in world space, in draw order.
pub fn drawn(scene: &Scene) -> Vec<[[f32; 3]; 3]> {
    let triangles = scene.instances.iter().flat_map(|instance| {
        let place = |p: Vec3| instance.transform.transform_point3(p).to_array();
        (0..scene.mesh_of(instance).triangles).map(move |k| scene.corners(instance, k).map(place))
    });
    triangles.collect()
}

/// The vertices of each point, line and triangle, in draw order.
pub fn primitives(scene: &Scene) -> Vec<Vec<usize>> {
    let of = |mesh: &crate::scene::Mesh| {
        let corners = Vec::from_iter(scene.vertices_of(mesh));
        Vec::from_iter(corners.chunks(3).map(|all| all[..mesh.topology as usize].to_vec()))
    };
    scene.instances.iter().flat_map(|instance| of(scene.mesh_of(instance))).collect()
}

pub fn encode_image(width: u32, rgba: &[u8], format: image::ImageFormat) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, rgba.len() as u32 / 4 / width, rgba.into());
    let mut bytes = Cursor::new(Vec::new());
    image.unwrap().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, rgba: &[u8]) -> Vec<u8> {
    encode_image(width, rgba, image::ImageFormat::Png)
}

pub fn data_uri(bytes: &[u8]) -> String {
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:application/octet-stream;base64,{text}")
}

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    /// One node with one unindexed primitive, whose positions are accessor 0 in view 0.
    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "buffers": [{}], "bufferViews": [], "accessors": [],
        });
        let mut gltf = Self { json, bin: Vec::new() };
        gltf.attribute("POSITION", positions, F32, "VEC3");
        gltf
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// Sets the value at a JSON pointer, whose last key may be new.
    pub fn set(&mut self, pointer: &str, value: Value) -> &mut Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    pub fn primitive(&mut self, key: &str, value: Value) -> &mut Self {
        self.set(&format!("{PRIMITIVE}/{key}"), value)
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let (offset, length) = (self.bin.len(), size_of_val(data));
        self.bin.extend(bytemuck::cast_slice::<T, u8>(data));
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.bin.len());
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": length}))
    }

    pub fn accessor<T: Pod>(&mut self, data: &[T], component: u32, kind: &str) -> usize {
        let view = self.view(data);
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": data.len()});
        self.push("accessors", accessor)
    }

    pub fn attribute<T: Pod>(
        &mut self,
        name: &str,
        data: &[T],
        component: u32,
        kind: &str,
    ) -> usize {
        let accessor = self.accessor(data, component, kind);
        self.primitive(&format!("attributes/{name}"), json!(accessor));
        accessor
    }

    pub fn indices<T: Pod>(&mut self, data: &[T], component: u32) -> &mut Self {
        let accessor = self.accessor(data, component, "SCALAR");
        self.primitive("indices", json!(accessor))
    }

    /// Gives the primitive this material, and the file a texture 0 of this image.
    pub fn material(&mut self, material: Value, image: Value) -> &mut Self {
        self.set("/images", json!([image])).set("/textures", json!([{"source": 0}]));
        self.set("/materials", json!([material])).primitive("material", json!(0))
    }

    pub fn textured(&mut self, image: Value) -> &mut Self {
        self.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}), image)
    }

    pub fn text(&self) -> Vec<u8> {
        self.json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let (total, bin) = (28 + text.len() + self.bin.len(), &self.bin[..]);
        let header = [*b"glTF", word(2), word(total), word(text.len()), *b"JSON"].concat();
        [&header, &text, &word(bin.len())[..], b"BIN\0", bin].concat()
    }

    pub fn try_load(&self) -> Result<Scene, LoadError> {
        load_files(&[("model.glb", &self.glb())])
    }

    pub fn load(&self) -> Scene {
        self.try_load().unwrap()
    }
}

/// The positions and indices of a bumpy 4 by 4 grid.
pub fn grid() -> (Vec<[f32; 3]>, Vec<u32>) {
    let positions = (0..25).map(|k| [k % 5, k / 5, k * k % 3].map(|c| c as f32));
    let cells = (0..20).filter(|k| k % 5 < 4);
    (positions.collect(), cells.flat_map(|k| [k, k + 1, k + 6, k, k + 6, k + 5]).collect())
}

// The grid as the formats' own encoders write it, through their Python bindings: meshoptimizer
// 0.2.30a0, and DracoPy 2.2.0 at level 7 with eight bits over a range of 255.
const MESHOPT_VERTICES: &str = "oAAABwD//4CA////gID///+AgP///8AA//+AgP///4CABTg+D4N+f35/fn/g+AAA\
    fn9+AAAFADAMA///gADAAACAAQAwCAB+AAAFM8888//////////////PPMAA////////BTPPPPN+fX59fn1+fX59zz\
    zAAH59fn1+fQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
const MESHOPT_TRIANGLES: &str = "4f4N/hP+Ev4S/g3+A/4C/gL/Df8D/wL/Av8N/wP/Av8CDwzzBPIC8gKPBI8EjwKPAo8HDI8HDI8JDI8J\
    DI8HDI8HDI8JDI8JDAB2h1ZneKmGZYlomAFpAAA=";
const DRACO: &str = "RFJBQ08CAgEBAAAAGSAAIAQACl/71FN9qlrVpwr/AREB/wAAAQAJAwAAAgEBAQEDBTUz+QX5BQPcDKKpfeBI4IlY9tpO\
    gAAAAAAEAAAAAAAAAAAAAAAAAAAAAAB/Qwg=";

fn decoded(base64: &str) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(base64).unwrap()
}

pub fn meshopt_grid() -> Gltf {
    let ((positions, indices), vertices, triangles) = (grid(), MESHOPT_VERTICES, MESHOPT_TRIANGLES);
    let mut gltf = Gltf::with_positions(&positions);
    gltf.indices(&indices, U32);
    gltf.bin.clear();
    gltf.push("buffers", json!({"byteLength": 1000, "uri": "absent fallback.bin"}));
    for (view, data, mode, count, stride) in
        [(0, vertices, "ATTRIBUTES", 25, 12), (1, triangles, "TRIANGLES", 96, 4)]
    {
        let packed = gltf.view(&decoded(data));
        let mut meshopt = gltf.json["bufferViews"][packed].clone();
        (meshopt["mode"], meshopt["count"], meshopt["byteStride"]) =
            (json!(mode), json!(count), json!(stride));
        gltf.json["bufferViews"][view]["buffer"] = json!(1);
        gltf.json["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": meshopt});
    }
    gltf.set("/extensionsRequired", json!(["EXT_meshopt_compression"]));
    gltf
}

pub fn draco_grid() -> Gltf {
    let (positions, indices) = grid();
    let mut gltf = Gltf::with_positions(&positions);
    gltf.indices(&indices, U32).set("/bufferViews", json!([])).bin.clear();
    gltf.set("/accessors/0/bufferView", Value::Null).set("/accessors/1/bufferView", Value::Null);
    let draco = json!({"bufferView": gltf.view(&decoded(DRACO)), "attributes": {"POSITION": 0}});
    gltf.primitive("extensions", json!({"KHR_draco_mesh_compression": draco}));
    gltf.set("/extensionsRequired", json!(["KHR_draco_mesh_compression"]));
    gltf
}

/// A 4x4 KTX2 file of one UASTC block in mode 8, which is a single colour.
pub fn ktx2(color: [u8; 4]) -> Vec<u8> {
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16, 0, 16, 0];
    let format = [
        44,
        0,
        40 << 16 | 2,
        2 << 16 | 1 << 8 | 166,
        0x303,
        16,
        0,
        3 << 24 | 127 << 16,
        0,
        0,
        u32::MAX,
        0,
        0,
        0,
    ];
    let words = [&header[..], &level, &format].concat().into_iter().flat_map(u32::to_le_bytes);
    let block = 0x17 | u128::from(u32::from_le_bytes(color)) << 5;
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block.to_le_bytes()).collect()
}
