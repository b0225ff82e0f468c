// A workgroup that works on a run of a buffer's words, with no texture.

layout(local_size_x = THREADS) in;

#define thread int(gl_LocalInvocationID.x)
// Many workgroups take several dispatches, and each is told where it starts.
#define own_group (qp_piece.x + int(gl_WorkGroupID.x))

void meet() {
    memoryBarrierShared();
    barrier();
}

// The invocations form teams of this many.
#define TEAM 16
#define TEAMS (THREADS / TEAM)

// Each team's row ends with its total. That odd length also puts the rows in different banks.
shared uint team_counts[TEAMS][TEAM + 1];

// The sum of `count` over the invocations before this one, and over all of them.
// One invocation scans each team, which takes two barriers where a tree would take eight.
uint prefix(uint count, out uint total) {
    int team = thread / TEAM, member = thread % TEAM;
    team_counts[team][member] = count;
    meet();
    if (thread < TEAMS) {
        // Reading all before writing any lets the reads overlap.
        uint counts[TEAM];
        for (int i = 0; i < TEAM; i++) counts[i] = team_counts[thread][i];
        uint sum = 0u;
        for (int i = 0; i < TEAM; i++) {
            team_counts[thread][i] = sum;
            sum += counts[i];
        }
        team_counts[thread][TEAM] = sum;
    }
    meet();
    uint before = team_counts[team][member];
    total = 0u;
    for (int other = 0; other < TEAMS; other++) {
        uint of_team = team_counts[other][TEAM];
        total += of_team;
        if (other < team) before += of_team;
    }
    return before;
}
