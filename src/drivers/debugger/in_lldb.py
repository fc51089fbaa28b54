"""view.Debugger for LLDB 19 and later."""

import inspect
import re
import sys
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Set, Tuple

import lldb

import view

SETTINGS = [
    "symbols.enable-external-lookup false",
    "target.load-script-from-symbol-file false",
    "target.preload-symbols false",
]
# A test that has its own commands gets LLDB's defaults.
LIMITS = [
    f"target.max-children-count {view.MAX_NODES + 1}",
    "target.max-string-summary-length 16777216",
]


def quoted(word: str) -> str:
    """The word as an argument of an LLDB command."""
    escaped = re.sub(r'([\\"`])', r"\\\1", word)
    return f'"{escaped}"'


def synthetic_name(value: view.Value) -> Optional[str]:
    synthetic = value.GetTypeSynthetic()
    if not synthetic.IsValid():
        return None

    name = str(synthetic.GetData())
    module, _, member = name.rpartition(".")
    chooser = getattr(sys.modules.get(module), member, None)
    if not inspect.isfunction(chooser):
        return name

    # Rust registers one function for all types; what matters is the class that it picks.
    try:
        chosen = type(chooser(value.GetNonSyntheticValue(), {}))
    except Exception as error:
        return f"{name} <error: {type(error).__name__}: {error}>"
    return f"{chosen.__module__}.{chosen.__qualname__}"


def format_names() -> Dict[int, str]:
    """Such as "hex" for lldb.eFormatHex."""
    return {
        getattr(lldb, name): name[len("eFormat") :].lower()
        for name in dir(lldb)
        if name.startswith("eFormat") and not name.startswith("eFormatter")
    }


def template_arguments(type_: view.Type) -> List[view.Type]:
    indexes = range(type_.GetNumberOfTemplateArguments())
    return [type_.GetTemplateArgumentType(index) for index in indexes]


def breakpoints_hit(thread: "lldb.SBThread") -> Set[int]:
    """The ids of the breakpoints at which the thread has stopped."""
    if thread.GetStopReason() != lldb.eStopReasonBreakpoint:
        return set()

    # The data are pairs of a breakpoint and one of its locations.
    pair_starts = range(0, thread.GetStopReasonDataCount(), 2)
    return {thread.GetStopReasonDataAtIndex(index) for index in pair_starts}


class Lldb:
    def __init__(self) -> None:
        self.debugger = lldb.debugger
        self.debugger.SetAsync(False)
        self.target = lldb.SBTarget()
        self.frame = lldb.SBFrame()  # where the program has stopped
        self.formats = format_names()

    def load(self, program: str, request: view.Json) -> None:
        limits = [] if request["script"] else LIMITS
        for setting in SETTINGS + limits:
            self.execute(f"settings set {setting}")
        self.target = self.debugger.CreateTarget(program)

    def version(self) -> str:
        return str(self.debugger.GetVersionString()).splitlines()[0].replace(" version", "")

    def execute(self, command: str) -> None:
        result = lldb.SBCommandReturnObject()
        self.debugger.GetCommandInterpreter().HandleCommand(command, result)
        if not result.Succeeded():
            raise view.DriverError(f"lldb refused '{command}': {(result.GetError() or '').strip()}")

    def load_rust_printers(self, folder: str) -> None:
        self.execute("command script import " + quoted(f"{folder}/lldb_lookup.py"))
        # Later releases register their printers on import.
        if Path(folder, "lldb_commands").exists():
            self.execute("command source -s true " + quoted(f"{folder}/lldb_commands"))

    def launch(self, cwd: str) -> "lldb.SBProcess":
        launch = self.target.GetLaunchInfo()
        launch.SetWorkingDirectory(cwd)
        # Not eLaunchFlagDisableASLR, which containers often forbid.
        launch.SetLaunchFlags(lldb.eLaunchFlagDisableSTDIO)

        error = lldb.SBError()
        process = self.target.Launch(launch, error)
        if error.Fail():
            raise view.DriverError(f"lldb can't start the program: {error.GetCString()}")
        return process

    def stops(self, source: str, waiting: Set[int], cwd: str) -> Iterator[view.Stop]:
        create = self.target.BreakpointCreateByLocation
        points = {line: create(source, line) for line in sorted(waiting)}
        process = self.launch(cwd)

        while process.GetState() == lldb.eStateStopped:
            for thread in process:
                hit = breakpoints_hit(thread)
                reached = [line for line, point in points.items() if point.GetID() in hit]
                for line in reached:
                    self.frame = thread.GetFrameAtIndex(0)
                    # LLDB itself moves no breakpoint into a function that starts below it.
                    yield view.Stop(line=line, actual_line=self.frame.GetLineEntry().GetLine())
                    if line not in waiting:
                        points.pop(line).SetEnabled(False)

            if not waiting:
                break
            error = process.Continue()
            if error.Fail():
                break

        process.Kill()

    def process_id(self) -> int:
        process = self.target.GetProcess()
        return int(process.GetProcessID()) if process.GetState() == lldb.eStateStopped else 0

    def variable(self, name: str) -> Optional[view.Value]:
        value = self.frame.FindVariable(name)
        if not value.IsValid():
            value = self.frame.GetModule().FindFirstGlobalVariable(self.target, name)
        return value if value.IsValid() else None

    def static(self, path: str) -> Optional[view.Value]:
        if path.startswith("crate::"):
            crate = (self.frame.GetFunctionName() or "").partition("::")[0]
            path = crate + path[len("crate") :]
        return self.variable(path)

    def evaluate(self, expression: str) -> view.Value:
        value = self.frame.EvaluateExpression(expression)
        if value.GetError().Fail():
            reason = str(value.GetError().GetCString()).strip()
            raise view.EvaluationError(f"has no value here: {reason}")
        return value

    def dereference(self, pointer: view.Value) -> view.Value:
        target = pointer.GetNonSyntheticValue().Dereference()
        target.SetPreferSyntheticValue(True)
        return target

    def type_of(self, value: view.Value) -> view.Type:
        return value.GetNonSyntheticValue().GetType()

    def type_name(self, type_: view.Type) -> str:
        return str(type_.GetName())

    def canonical_name(self, type_: view.Type) -> str:
        return self.type_name(type_.GetCanonicalType())

    def referred_types(self, type_: view.Type) -> List[view.Type]:
        type_ = type_.GetCanonicalType()
        if type_.IsPointerType():
            return [type_.GetPointeeType()]
        if type_.IsReferenceType():
            return [type_.GetDereferencedType()]
        if type_.IsArrayType():
            return [type_.GetArrayElementType()]
        return [argument for argument in template_arguments(type_) if argument.IsValid()]

    def size_and_alignment(self, type_: view.Type) -> Tuple[int, int]:
        return type_.GetByteSize(), type_.GetByteAlign()

    def fields(self, type_: view.Type) -> List[view.Field]:
        canonical = type_.GetCanonicalType()
        return [
            view.Field(
                name=field.GetName() or view.UNNAMED,
                type=field.GetType(),
                bit_offset=field.GetOffsetInBits(),
                bit_width=field.GetBitfieldSizeInBits(),
            )
            for field in canonical.bases + canonical.fields
        ]

    def generic_arguments(self, type_: view.Type) -> List[str]:
        return [str(argument.GetName()) for argument in template_arguments(type_)]

    def providers(self, value: view.Value) -> Tuple[Optional[str], Optional[str]]:
        summary = value.GetTypeSummary()
        name = summary.GetData() if summary.IsValid() else None
        if name:
            name = name.strip().replace("(valobj,internal_dict)", "")
        return name, synthetic_name(value)

    def pointer_address(self, value: view.Value) -> Optional[int]:
        raw = value.GetNonSyntheticValue()
        is_pointer = raw.GetType().IsPointerType() or raw.GetType().IsReferenceType()
        return int(raw.GetValueAsUnsigned()) if is_pointer else None

    def render(self, value: view.Value) -> view.Rendering:
        rendering = view.Rendering(str(value.GetDisplayTypeName()))
        if value.GetFormat() != lldb.eFormatDefault:
            rendering.format = self.formats[value.GetFormat()]
        elif value.GetTypeFormat().IsValid():
            rendering.format = self.formats[value.GetTypeFormat().GetFormat()]

        rendering.value = value.GetValue()
        rendering.summary = value.GetSummary()
        if value.GetError().Fail():
            message = str(value.GetError().GetCString()).removeprefix("error: ")
            # A message that holds an address would differ from run to run.
            rendering.value = "<unreadable>" if "0x" in message else f"<error: {message}>"
            # To LLDB, Rust's `()` is a `void` that can't be read.
            rendering.is_unread = value.GetType().GetBasicType() != lldb.eBasicTypeVoid
        return rendering

    def children(self, value: view.Value) -> Iterator[Tuple[str, view.Value]]:
        for index in range(value.GetNumChildren(view.MAX_NODES + 1)):
            child = value.GetChildAtIndex(index)
            yield child.GetName() or view.UNNAMED, child
