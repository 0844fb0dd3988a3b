//! The parts of glTF 2.0's JSON that are used, under the specification's names.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Outcome;
use crate::scene::animation::Interpolation;

/// An index, count or offset. glTF lets 100 be written as `100.0` or `1e2`. It is below 2⁴⁸, so
/// that sums, and products with a stride, cannot overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Outcome<Self> {
        let whole = number.fract() == 0.0 && (0.0..(1u64 << 48) as f64).contains(&number);
        ensure!(whole, "{number} is out of range for an index or a count");
        Ok(Self(number as usize))
    }
}

impl std::fmt::Display for Whole {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Whole {
    /// The item at this index.
    pub fn of<'a, T>(self, items: &'a [T], what: &str) -> Outcome<&'a T> {
        let count = items.len();
        items
            .get(self.0)
            .ok_or_else(|| format!("{what} {self} is out of range: the file has {count}"))
    }
}

pub type Attributes = BTreeMap<String, Whole>;

/// Declares objects whose properties may all be missing.
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$note])* pub $field: $type),* }
    )*};
}

objects! {
    // Read alone when the whole does not parse, to tell glTF 1.0 from a broken file.
    Header { asset: Asset }
    Asset { version: String, min_version: Option<String> }
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Whole,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<Animation>,
    }

    Scene { nodes: Vec<Whole> }
    Node {
        name: Option<String>,
        children: Vec<Whole>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: Option<[f64; 3]>,
        mesh: Option<Whole>,
        camera: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f64>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }
    Camera { name: Option<String>, perspective: Option<Projection>, orthographic: Option<Projection> }
    Projection {
        yfov: f32,
        aspect_ratio: Option<f32>,
        xmag: f32,
        ymag: f32,
        znear: Option<f32>,
        zfar: Option<f32>,
    }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    Channel { sampler: Whole, target: Target }
    Target { node: Option<Whole>, path: String }
    AnimationSampler { input: Whole, output: Whole, interpolation: Interpolation }

    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f64> }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco { buffer_view: Whole, attributes: Attributes }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Whole, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: Whole, byte_offset: Whole, component_type: Whole }
    BufferView {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
    Buffer { uri: Option<String>, byte_length: Whole }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureInfo>,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
    }
    EmissiveStrength { emissive_strength: Option<f32> }
    Transmission { transmission_factor: f32, transmission_texture: Option<IgnoredAny> }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        glossiness_factor: Option<f32>,
        specular_factor: Option<[f32; 3]>,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    TextureInfo {
        index: Whole,
        tex_coord: Whole,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    Texture { source: Option<Whole>, sampler: Option<Whole>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: OtherSource,
        #[serde(rename = "KHR_texture_basisu")]
        basis: OtherSource,
    }
    OtherSource { source: Option<Whole> }
    Sampler { mag_filter: Whole, min_filter: Whole, wrap_s: Whole, wrap_t: Whole }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<Whole> }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}
