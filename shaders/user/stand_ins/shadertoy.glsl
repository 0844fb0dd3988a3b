// What Shadertoy declares round a mainImage().

uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform float iFrameRate = 60.0;
uniform float iSampleRate = 44100.0;
uniform float iChannelTime[4];
uniform vec4 iMouse;
uniform vec4 iDate;
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
out vec4 iFragColor;

void main() {
    mainImage(iFragColor, gl_FragCoord.xy);
    iFragColor.a = 1.0;
}
