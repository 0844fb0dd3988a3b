// Counts how many turns the driver lets a loop take, up to `uTurns`.
layout(local_size_x = 1) in;

uniform uint uTurns;
layout(std430) buffer Count { uint count; };

void main() {
    for (uint turn = 0u; turn < uTurns; turn++) atomicAdd(count, 1u);
}
