// The -XX flags that set nothing in the model: those with no effect, and those outside it.
// scripts/java-matrix tries them on live JVMs.
#pragma once

#include <array>
#include <string_view>

#include "tenure/scenario/settings.hpp"

namespace tenure::text {

// No value of these changes what a Serial collector does with a fixed heap.
constexpr auto idle_flags = std::to_array<std::string_view>({
    // Logging and diagnosis.
    "PrintGC",
    "PrintGCDetails",
    "PrintGCTimeStamps",
    "PrintGCDateStamps",
    "PrintGCCause",
    "PrintGCID",
    "PrintHeapAtGC",
    "PrintTenuringDistribution",
    "PrintPromotionFailure",
    "PrintGCApplicationStoppedTime",
    "PrintGCApplicationConcurrentTime",
    "PrintReferenceGC",
    "PrintAdaptiveSizePolicy",
    "PrintTLAB",
    "PrintCommandLineFlags",
    "PrintFlagsFinal",
    "PrintFlagsInitial",
    "PrintVMOptions",
    "PrintCompilation",
    "PrintSafepointStatistics",
    "TraceClassLoading",
    "TraceClassUnloading",
    "UseGCLogFileRotation",
    "NumberOfGCLogFiles",
    "GCLogFileSize",
    "HeapDumpOnOutOfMemoryError",
    "HeapDumpPath",
    "ErrorFile",
    "LogFile",
    "NativeMemoryTracking",
    "VerifyBeforeGC",
    "VerifyAfterGC",
    "UnlockDiagnosticVMOptions",
    "UnlockExperimentalVMOptions",
    "UsePerfData",
    "PerfDisableSharedMem",
    "StackTraceInThrowable",
    "OmitStackTraceInFastThrow",
    "ShowCodeDetailsInExceptionMessages",
    "PrintGCTaskTimeStamps",
    "PrintClassHistogram",
    "PrintClassHistogramBeforeFullGC",
    "PrintClassHistogramAfterFullGC",
    "PrintFLSStatistics",
    "PrintSafepointStatisticsCount",
    "PrintConcurrentLocks",
    "PrintNMTStatistics",
    "PrintCodeCache",
    "PrintStringDeduplicationStatistics",
    "PrintStringTableStatistics",
    "PrintInlining",
    "PrintEscapeAnalysis",
    "PrintEliminateAllocations",
    "DisplayVMOutput",
    "LogVMOutput",
    "LogCompilation",
    "HeapDumpBeforeFullGC",
    "HeapDumpAfterFullGC",
    "DisableAttachMechanism",
    "IgnoreUnrecognizedVMOptions",
    "OnError",
    "ErrorFileToStderr",
    "SuppressFatalErrorMessage",
    "CreateCoredumpOnCrash",
    "HeapDumpGzipLevel",
    "MaxJavaStackTraceDepth",
    "DebugNonSafepoints",
    "PreserveFramePointer",
    // What happens once memory has run out.
    "OnOutOfMemoryError",
    "ExitOnOutOfMemoryError",
    "CrashOnOutOfMemoryError",
    // The machine.
    "UseContainerSupport",
    "UseCGroupMemoryLimitForHeap",
    "ActiveProcessorCount",
    "UseNUMA",
    "LargePageSizeInBytes",
    "UseThreadPriorities",
    "ThreadPriorityPolicy",
    "MaxFDLimit",
    // Memory outside the heap, and the compilers.
    "CompressedClassSpaceSize",
    "PermSize",
    "MaxPermSize",
    "MinMetaspaceFreeRatio",
    "MaxMetaspaceFreeRatio",
    "StringTableSize",
    "BytecodeVerificationLocal",
    "BytecodeVerificationRemote",
    "MaxDirectMemorySize",
    "ThreadStackSize",
    "ReservedCodeCacheSize",
    "SegmentedCodeCache",
    "TieredCompilation",
    "TieredStopAtLevel",
    "CICompilerCount",
    "DoEscapeAnalysis",
    "EliminateAllocations",
    "EliminateLocks",
    "CompileCommand",
    "CompileThreshold",
    "InitialCodeCacheSize",
    "UseCodeCacheFlushing",
    "UseFastAccessorMethods",
    "BackgroundCompilation",
    "MaxInlineSize",
    "FreqInlineSize",
    "MaxInlineLevel",
    "UseCounterDecay",
    "OptimizeStringConcat",
    "UseCondCardMark",
    "BiasedLockingStartupDelay",
    "AlwaysPreTouch",
    "UseLargePagesIndividualAllocation",
    // Other collectors' tuning, resizing, and soft references.
    "UseGCOverheadLimit",
    "ParallelGCThreads",
    "ConcGCThreads",
    "MaxGCPauseMillis",
    "GCTimeRatio",
    "GCTimeLimit",
    "GCHeapFreeLimit",
    "G1ReservePercent",
    "G1NewSizePercent",
    "G1MaxNewSizePercent",
    "G1HeapWastePercent",
    "G1MixedGCCountTarget",
    "UseStringDeduplication",
    "UseDynamicNumberOfGCThreads",
    "CMSInitiatingOccupancyFraction",
    "UseCMSInitiatingOccupancyOnly",
    "CMSParallelRemarkEnabled",
    "CMSClassUnloadingEnabled",
    "CMSScavengeBeforeRemark",
    "CMSParallelInitialMarkEnabled",
    "CMSMaxAbortablePrecleanTime",
    "UseCMSCompactAtFullCollection",
    "CMSFullGCsBeforeCompaction",
    "ExplicitGCInvokesConcurrentAndUnloadsClasses",
    "ExplicitGCInvokesConcurrent",
    "ParallelRefProcEnabled",
    "InitialSurvivorRatio",
    "MinSurvivorRatio",
    "MinHeapFreeRatio",
    "MaxHeapFreeRatio",
    "SoftRefLRUPolicyMSPerMB",
});

// These have no effect either, if they are ample. A small one makes a JVM collect for its classes.
constexpr auto metaspace_flags =
    std::to_array<std::string_view>({"MetaspaceSize", "MaxMetaspaceSize"});
constexpr Bytes ample_metaspace = 16 * mib;

// These size the heap by the machine's memory, unless -Xmx does.
constexpr auto machine_flags = std::to_array<std::string_view>({
    "MaxRAM",
    "MaxRAMPercentage",
    "MinRAMPercentage",
    "InitialRAMPercentage",
    "MaxRAMFraction",
    "MinRAMFraction",
    "InitialRAMFraction",
});

// These have no effect beside -XX:-UseTLAB.
constexpr auto tlab_flags = std::to_array<std::string_view>({
    "TLABSize",
    "MinTLABSize",
    "ResizeTLAB",
    "TLABWasteTargetPercent",
    "TLABRefillWasteFraction",
});

// The model holds only when the flag has this value, with "true" and "false" for + and -.
struct Assumption {
  std::string_view flag;
  std::string_view value;
};

// What each collector assumes beside those below.
constexpr std::array<Assumption, 5> serial_assumptions{{
    {"UseG1GC", "false"},
    {"UseSerialGC", "true"},
    {"UseParallelGC", "false"},
    {"UseParallelOldGC", "false"},
    {"ScavengeBeforeFullGC", "false"},
}};
constexpr std::array<Assumption, 8> parallel_assumptions{{
    {"UseG1GC", "false"},
    {"UseSerialGC", "false"},
    {"UseParallelGC", "true"},
    {"UseParallelOldGC", "true"},
    {"ScavengeBeforeFullGC", "true"},
    {"ParallelGCThreads", "1"},
    {"InitialSurvivorRatio", "8"},
    {"MinSurvivorRatio", "3"},
}};
constexpr std::array<Assumption, 9> g1_assumptions{{
    {"UseG1GC", "true"},
    {"UseSerialGC", "false"},
    {"UseParallelGC", "false"},
    {"UseParallelOldGC", "false"},
    {"G1ReservePercent", "10"},
    {"G1NewSizePercent", "5"},
    {"G1MaxNewSizePercent", "60"},
    {"ExplicitGCInvokesConcurrent", "false"},
    {"ExplicitGCInvokesConcurrentAndUnloadsClasses", "false"},
}};
// Both in the order of Collector.
constexpr std::array<std::span<const Assumption>, 3> own_assumptions{
    serial_assumptions, parallel_assumptions, g1_assumptions};
inline constexpr std::array collector_names{"Serial", "Parallel", "G1"};

constexpr auto assumptions = std::to_array<Assumption>({
    {"UseParNewGC", "false"},
    {"UseConcMarkSweepGC", "false"},
    {"UseZGC", "false"},
    {"UseShenandoahGC", "false"},
    {"UseEpsilonGC", "false"},
    {"UseCompressedOops", "true"},
    {"UseCompressedClassPointers", "true"},
    {"UseCompactObjectHeaders", "false"},
    {"ObjectAlignmentInBytes", "8"},
    {"UseBiasedLocking", "false"},
    {"UseLargePages", "false"},
    {"UseTransparentHugePages", "false"},
    {"DisableExplicitGC", "false"},
    {"CollectGen0First", "false"},
});

}  // namespace tenure::text
