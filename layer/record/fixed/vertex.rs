//! A vertex shader that does what the fixed-function state asks. It runs only in the program's own
//! context, so it takes its numbers from the built-in uniforms.

use crate::gl::{self, enabled, int, names::*};
use crate::state::Primitive;

pub fn vertex_shader(primitive: Primitive) -> String {
    let mut body = String::from(
        "gl_Position = ftransform();
        vec4 eye = gl_ModelViewMatrix * gl_Vertex;
        vec3 normal = gl_NormalMatrix * gl_Normal;\n",
    );
    if super::state::clip_distances() != 0 {
        body += "gl_ClipVertex = eye;\n";
    }
    if enabled(GL_NORMALIZE) {
        body += "normal = normalize(normal);\n";
    } else if enabled(GL_RESCALE_NORMAL) {
        body += "normal *= gl_NormalScale;\n";
    }
    if enabled(GL_LIGHTING) {
        body += &lighting("Front", GL_FRONT, "normal");
        if int(GL_LIGHT_MODEL_TWO_SIDE) != 0 {
            body += &lighting("Back", GL_BACK, "-normal");
        }
    } else {
        body += "gl_FrontColor = gl_Color;\ngl_FrontSecondaryColor = gl_SecondaryColor;\n";
    }
    body += match int(GL_FOG_COORD_SRC) {
        GL_FOG_COORD => "gl_FogFragCoord = gl_FogCoord;\n",
        _ if int(GL_FOG_DISTANCE_MODE_NV) == GL_EYE_RADIAL_NV => {
            "gl_FogFragCoord = length(eye.xyz);\n"
        }
        _ => "gl_FogFragCoord = abs(eye.z);\n",
    };
    if primitive == Primitive::Points
        && gl::floats(GL_POINT_DISTANCE_ATTENUATION) != [1.0, 0.0, 0.0]
    {
        body += "float away = length(eye.xyz);
            float spread = gl_Point.distanceConstantAttenuation + away *
                (gl_Point.distanceLinearAttenuation + away * gl_Point.distanceQuadraticAttenuation);
            gl_PointSize =
                clamp(gl_Point.size * inversesqrt(spread), gl_Point.sizeMin, gl_Point.sizeMax);\n";
    }
    body += "vec3 mirrored = reflect(normalize(eye.xyz), normal);
        vec2 sphere = mirrored.xy / (2.0 * length(mirrored + vec3(0.0, 0.0, 1.0))) + 0.5;
        vec4 place;\n";
    body.extend((0..int(GL_MAX_TEXTURE_COORDS).min(8)).map(coordinates));
    format!("#version 120\nvoid main() {{\n{body}}}\n")
}

fn lighting(side: &str, face: u32, normal: &str) -> String {
    let follows = enabled(GL_COLOR_MATERIAL)
        && [face, GL_FRONT_AND_BACK].contains(&int(GL_COLOR_MATERIAL_FACE));
    let material = |name: &str, keys: &[u32]| match follows
        && keys.contains(&int(GL_COLOR_MATERIAL_PARAMETER))
    {
        true => "gl_Color".to_owned(),
        false => format!("gl_{side}Material.{name}"),
    };
    let ambient = material("ambient", &[GL_AMBIENT, GL_AMBIENT_AND_DIFFUSE]);
    let diffuse = material("diffuse", &[GL_DIFFUSE, GL_AMBIENT_AND_DIFFUSE]);
    let (specular, emission) =
        (material("specular", &[GL_SPECULAR]), material("emission", &[GL_EMISSION]));
    let viewer = match int(GL_LIGHT_MODEL_LOCAL_VIEWER) {
        0 => "vec3(0.0, 0.0, 1.0)",
        _ => "-normalize(eye.xyz)",
    };
    let mut text = format!(
        "{{ vec3 n = {normal}, to, shine = vec3(0.0);
        vec3 color = {emission}.rgb + {ambient}.rgb * gl_LightModel.ambient.rgb;
        float reach, away, facing, turn;\n"
    );
    for index in (0..8).filter(|index| enabled(GL_LIGHT0 + index)) {
        let ask =
            |key| gl::first::<f32, 4>(|values| gl::glGetLightfv(GL_LIGHT0 + index, key, values));
        let light = format!("gl_LightSource[{index}]");
        text += &match ask(GL_POSITION)[3] {
            0.0 => format!("to = normalize({light}.position.xyz); reach = 1.0;\n"),
            _ => format!(
                "to = {light}.position.xyz / {light}.position.w - eye.xyz / eye.w;
                away = length(to); to /= away;
                reach = 1.0 / ({light}.constantAttenuation +
                    away * ({light}.linearAttenuation + away * {light}.quadraticAttenuation));\n"
            ),
        };
        if ask(GL_SPOT_CUTOFF)[0] != 180.0 {
            text += &format!(
                "turn = dot(-to, normalize({light}.spotDirection));
                reach *= turn < {light}.spotCosCutoff ? 0.0 : pow(max(turn, 1e-30), {light}.spotExponent);\n"
            );
        }
        text += &format!(
            "facing = max(dot(n, to), 0.0);
            color += reach * ({ambient} * {light}.ambient + facing * {diffuse} * {light}.diffuse).rgb;
            turn = max(dot(n, normalize(to + {viewer})), 1e-30);
            if (facing > 0.0)
                shine += reach * pow(turn, gl_{side}Material.shininess) * ({specular} * {light}.specular).rgb;\n"
        );
    }
    if int(GL_LIGHT_MODEL_COLOR_CONTROL) != GL_SEPARATE_SPECULAR_COLOR {
        text += "color += shine; shine = vec3(0.0);\n";
    }
    text + &format!(
        "gl_{side}Color = vec4(color, {diffuse}.a); gl_{side}SecondaryColor = vec4(shine, 1.0); }}\n"
    )
}

fn coordinates(unit: u32) -> String {
    let _active = gl::active_unit(unit);
    let mut text = format!("place = gl_MultiTexCoord{unit};\n");
    for (axis, (part, plane)) in (0..).zip([('x', 'S'), ('y', 'T'), ('z', 'R'), ('w', 'Q')]) {
        if enabled(GL_TEXTURE_GEN_S + axis) {
            let [mode] =
                gl::first(|mode| gl::glGetTexGenfv(GL_S + axis, GL_TEXTURE_GEN_MODE, mode));
            let value = match mode as u32 {
                GL_OBJECT_LINEAR => format!("dot(gl_Vertex, gl_ObjectPlane{plane}[{unit}])"),
                GL_SPHERE_MAP => format!("sphere.{part}"),
                GL_REFLECTION_MAP => format!("mirrored.{part}"),
                GL_NORMAL_MAP => format!("normal.{part}"),
                _ => format!("dot(eye, gl_EyePlane{plane}[{unit}])"),
            };
            text += &format!("place.{part} = {value};\n");
        }
    }
    text + &format!("gl_TexCoord[{unit}] = gl_TextureMatrix[{unit}] * place;\n")
}
