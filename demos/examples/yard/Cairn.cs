// The part of <cairn/cairn.h> that Yard.cs uses, for P/Invoke. C's bool is a byte, and size_t is a UIntPtr.
using System;
using System.Runtime.InteropServices;

namespace Cairn {

public struct Vec3 {
    public double X, Y, Z;
    public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }
}

public struct Quat { public double X, Y, Z, W; }
public struct ShapeId { public uint Index, Generation, World; }
public struct BodyId { public uint Index, Generation, World; }
public struct JointId { public uint Index, Generation, World; }
public struct Inertia { public Vec3 Moments; public Quat Axes; }
public struct AxisSet { public byte X, Y, Z; }

public enum GeometryType { Box, Sphere, Capsule, Cylinder, Hull, Mesh, HeightField, Plane, Compound }
public enum Motion { Static, Kinematic, Dynamic }
public enum Axis { AlongX, AlongY, AlongZ, AboutX, AboutY, AboutZ, Main }

// A struct that starts with its size may stop short of C's, at a multiple of 8 bytes. The rest keeps its defaults.

public unsafe struct Geometry {
    public UIntPtr StructSize;
    public GeometryType Type;
    public Vec3 HalfExtents;
    public double Radius, HalfHeight;
    public Vec3* Points;
    public UIntPtr PointCount;
}

public struct BodyDef {
    public UIntPtr StructSize;
    public ShapeId Shape;
    public Motion Motion;
    public Vec3 Position;
    public Quat Rotation;
    public Vec3 Velocity, AngularVelocity;
    public double Density;
    public byte HasMass, HasCentre, HasInertia;
    public double Mass;
    public Vec3 Centre;
    public Inertia Inertia;
    public double LinearDamping, AngularDamping;
    public Vec3 SurfaceVelocity;
    public double GravityScale;
    public AxisSet LockedTravel, LockedTurn;
    public byte CanSleep, Sensor, ReportsContacts, ReportsHits, ReportsSleep, ReportsMoves;
    public uint Layers, Mask;
    public ulong UserData;
}

public struct Push {
    public UIntPtr StructSize;
    public BodyId Body;
    public byte HasPoint;
    public Vec3 Linear, Angular, Point;
}

public struct Motor {
    public UIntPtr StructSize;
    public double Speed;
    public byte HasTarget;
    public double Target, TargetSpeed, MaxForce;
}

public struct JointState {
    public UIntPtr StructSize;
    public double Position, Speed;
}

public struct Ray {
    public UIntPtr StructSize;
    public Vec3 Origin, Direction;
    public double MaxDistance;
}

public struct Filter {
    public UIntPtr StructSize;
    public uint Mask;
    public BodyId Ignore;
    public byte Statics, Kinematics, Dynamics, Sensors;
    public IntPtr Accept, AcceptData;
}

public struct Hit {
    public UIntPtr StructSize;
    public BodyId Body;
    public int Part;
    public Vec3 Point, Normal;
    public double Distance;
}

public struct CharacterDef {
    public UIntPtr StructSize;
    public Vec3 Position;
}

public struct CharacterInput {
    public UIntPtr StructSize;
    public Vec3 Velocity;
    public double JumpSpeed;
}

public struct CharacterState {
    public UIntPtr StructSize;
    public Vec3 Position, Velocity;
}

public unsafe struct LoadedScene {
    public UIntPtr StructSize;
    public IntPtr Name;
    public double TimeStep;
    public int Steps;
    public BodyId* Bodies;
    public UIntPtr BodyCount;
    public JointId* Joints;
    public UIntPtr JointCount;
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public delegate byte AcceptCallback(IntPtr data, BodyId body);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public delegate void StepCallback(IntPtr data, double timeStep);

public static unsafe class Native {
    const string Library = "cairn_c";

    public static string LastError() { return Marshal.PtrToStringAnsi(cairn_last_error()); }

    // It does not throw, since callbacks use it, and no exception may pass through Cairn.
    public static void Check(int result) {
        if (result == 0) return;
        Console.Error.WriteLine(LastError());
        Environment.Exit(1);
    }

    public static UIntPtr SizeOf<T>() { return (UIntPtr)Marshal.SizeOf(typeof(T)); }

    [DllImport(Library)] public static extern IntPtr cairn_last_error();
    [DllImport(Library)] public static extern void cairn_free(void* result);

    [DllImport(Library)] public static extern int cairn_geometry_init(out Geometry geometry, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_body_def_init(out BodyDef def, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_push_init(out Push push, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_motor_init(out Motor motor, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_ray_init(out Ray ray, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_filter_init(out Filter filter, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_character_def_init(out CharacterDef def, UIntPtr size);
    [DllImport(Library)] public static extern int cairn_character_input_init(out CharacterInput input, UIntPtr size);

    [DllImport(Library)] public static extern int cairn_world_create(void* def, out IntPtr world);
    [DllImport(Library)] public static extern void cairn_world_destroy(IntPtr world);
    [DllImport(Library)] public static extern int cairn_world_step(IntPtr world, double timeStep);
    [DllImport(Library)] public static extern int cairn_world_hash(IntPtr world, out ulong hash);
    [DllImport(Library)] public static extern int cairn_load_scene(
        IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string file, LoadedScene** scene);
    [DllImport(Library)] public static extern int cairn_world_add_shape(
        IntPtr world, ref Geometry geometry, void* material, out ShapeId shape);
    [DllImport(Library)] public static extern int cairn_world_add_body(IntPtr world, ref BodyDef def, out BodyId body);
    [DllImport(Library)] public static extern int cairn_world_user_data(IntPtr world, BodyId body, out ulong userData);
    [DllImport(Library)] public static extern int cairn_world_apply_impulse(IntPtr world, ref Push push);
    [DllImport(Library)] public static extern int cairn_world_set_motor(
        IntPtr world, JointId joint, ref Motor motor, Axis axis);
    [DllImport(Library)] public static extern int cairn_world_joint_state(
        IntPtr world, JointId joint, Axis axis, ref JointState state);
    [DllImport(Library)] public static extern int cairn_world_hits(
        IntPtr world, void* events, UIntPtr capacity, out UIntPtr count);
    [DllImport(Library)] public static extern int cairn_world_cast_ray(
        IntPtr world, ref Ray ray, ref Filter filter, ref Hit hit, out byte found);

    [DllImport(Library)] public static extern int cairn_character_create(
        IntPtr world, ref CharacterDef def, out IntPtr character);
    [DllImport(Library)] public static extern void cairn_character_destroy(IntPtr character);
    [DllImport(Library)] public static extern int cairn_character_clone(IntPtr character, out IntPtr clone);
    [DllImport(Library)] public static extern int cairn_character_assign(IntPtr to, IntPtr from);
    [DllImport(Library)] public static extern int cairn_character_move(
        IntPtr character, IntPtr world, ref CharacterInput input, double timeStep);
    [DllImport(Library)] public static extern int cairn_character_get_state(IntPtr character, ref CharacterState state);

    [DllImport(Library)] public static extern int cairn_fixed_step_create(void* def, out IntPtr loop);
    [DllImport(Library)] public static extern void cairn_fixed_step_destroy(IntPtr loop);
    [DllImport(Library)] public static extern int cairn_fixed_step_advance(
        IntPtr loop, IntPtr world, double elapsed, StepCallback before, StepCallback after, IntPtr data, out int steps);

    [DllImport(Library)] public static extern int cairn_snapshot_create(out IntPtr snapshot);
    [DllImport(Library)] public static extern void cairn_snapshot_destroy(IntPtr snapshot);
    [DllImport(Library)] public static extern int cairn_world_save(IntPtr world, IntPtr snapshot);
    [DllImport(Library)] public static extern int cairn_world_restore(IntPtr world, IntPtr snapshot);
}

}
