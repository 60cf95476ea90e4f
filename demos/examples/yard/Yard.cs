// usage: mcs -unsafe Yard.cs Cairn.cs && LD_LIBRARY_PATH=FOLDER_OF_CAIRN_C mono Yard.exe yard.json
//
// The game of yard.c, in C#. It prints the same.
using System;
using System.Runtime.InteropServices;
using Cairn;
using static Cairn.Native;

static unsafe class Yard {
    const ulong Rock = 1;
    const int Rocks = 6;

    struct Score { public int Tick, Shots, Impacts; }

    static IntPtr world, player;
    static Score score;
    // Cairn gets only a pointer to it, so a field keeps it from the collector.
    static readonly AcceptCallback isRock = IsRock;

    // Returns the gate's hinge.
    static JointId BuildLevel(string file) {
        LoadedScene* level;
        Check(cairn_load_scene(world, file, &level));
        JointId hinge = level->Joints[0];
        cairn_free(level);

        Check(cairn_motor_init(out Motor opener, SizeOf<Motor>()));
        opener.HasTarget = 1;
        opener.Target = -1.5;
        opener.MaxForce = 60;
        Check(cairn_world_set_motor(world, hinge, ref opener, Axis.Main));

        Vec3[] corners = {
            new Vec3(-0.4, 0, -0.4), new Vec3(0.4, 0, -0.4), new Vec3(0.4, 0, 0.4), new Vec3(-0.4, 0, 0.4),
            new Vec3(-0.3, 0.5, -0.3), new Vec3(0.3, 0.5, -0.3), new Vec3(0.3, 0.5, 0.3), new Vec3(-0.3, 0.5, 0.3)};
        Check(cairn_body_def_init(out BodyDef rock, SizeOf<BodyDef>()));
        fixed (Vec3* points = corners) {
            Check(cairn_geometry_init(out Geometry hull, SizeOf<Geometry>()));
            hull.Type = GeometryType.Hull;
            hull.Points = points;
            hull.PointCount = (UIntPtr)corners.Length;
            Check(cairn_world_add_shape(world, ref hull, null, out rock.Shape));
        }
        rock.ReportsHits = 1;
        rock.UserData = Rock;
        for (int i = 0; i < Rocks; ++i) {
            rock.Position = new Vec3(0.125, 0.5 * i, 10);
            Check(cairn_world_add_body(world, ref rock, out BodyId body));
        }
        return hinge;
    }

    static byte IsRock(IntPtr data, BodyId body) {
        Check(cairn_world_user_data(world, body, out ulong kind));
        return (byte)(kind == Rock ? 1 : 0);
    }

    static void Shoot() {
        var state = new CharacterState { StructSize = SizeOf<CharacterState>() };
        Check(cairn_character_get_state(player, ref state));
        Check(cairn_ray_init(out Ray ray, SizeOf<Ray>()));
        ray.Origin = new Vec3(state.Position.X, 0.25, state.Position.Z);
        ray.Direction = new Vec3(0, 0, 1);
        Check(cairn_filter_init(out Filter rocks, SizeOf<Filter>()));
        rocks.Accept = Marshal.GetFunctionPointerForDelegate(isRock);

        var hit = new Hit { StructSize = SizeOf<Hit>() };
        Check(cairn_world_cast_ray(world, ref ray, ref rocks, ref hit, out byte found));
        if (found == 0) return;
        Check(cairn_push_init(out Push push, SizeOf<Push>()));
        push.Body = hit.Body;
        push.Linear.Z = 1500;
        push.HasPoint = 1;
        push.Point = hit.Point;
        Check(cairn_world_apply_impulse(world, ref push));
        ++score.Shots;
    }

    static void GiveInput(IntPtr data, double timeStep) {
        Check(cairn_character_input_init(out CharacterInput input, SizeOf<CharacterInput>()));
        input.Velocity.Z = 1.5;
        Check(cairn_character_move(player, world, ref input, timeStep));
        if (++score.Tick % 50 == 0) Shoot();
    }

    static void ReadEvents(IntPtr data, double timeStep) {
        Check(cairn_world_hits(world, null, UIntPtr.Zero, out UIntPtr count));
        score.Impacts += (int)count;
    }

    // Two seconds, at 50 frames a second.
    static void Play() {
        Check(cairn_fixed_step_create(null, out IntPtr loop));
        for (int frame = 0; frame < 100; ++frame)
            Check(cairn_fixed_step_advance(loop, world, 0.02, GiveInput, ReadEvents, IntPtr.Zero, out int steps));
        cairn_fixed_step_destroy(loop);

        Check(cairn_world_hash(world, out ulong hash));
        Console.WriteLine($"step {score.Tick}: {score.Shots} shots, {score.Impacts} impacts, hash {hash:x16}");
    }

    static void Main(string[] args) {
        Check(cairn_world_create(null, out world));
        JointId hinge = BuildLevel(args.Length > 0 ? args[0] : "yard.json");
        Check(cairn_character_def_init(out CharacterDef def, SizeOf<CharacterDef>()));
        Check(cairn_character_create(world, ref def, out player));
        Play();

        Score savedScore = score;
        Check(cairn_snapshot_create(out IntPtr snapshot));
        Check(cairn_world_save(world, snapshot));
        Check(cairn_character_clone(player, out IntPtr savedPlayer));
        Play();

        score = savedScore;
        Check(cairn_world_restore(world, snapshot));
        Check(cairn_character_assign(player, savedPlayer));
        Play();

        var gate = new JointState { StructSize = SizeOf<JointState>() };
        Check(cairn_world_joint_state(world, hinge, Axis.Main, ref gate));
        Console.WriteLine(FormattableString.Invariant($"the gate is at {gate.Position:F2} rad"));
        if (cairn_world_step(world, -1) != 0) Console.WriteLine($"refused: {LastError()}");

        cairn_character_destroy(savedPlayer);
        cairn_character_destroy(player);
        cairn_snapshot_destroy(snapshot);
        cairn_world_destroy(world);
    }
}
