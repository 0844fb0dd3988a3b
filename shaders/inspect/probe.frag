// Does nothing but record the mask that it is given, in the samples that pass the tests.
#include "common/extensions.glsl"
#define VARYING in
#include "common/varyings.glsl"
#include "common/record.glsl"

void main() {
    record_fragment();
}
