"""package.py VERSION ABI PLATFORM: makes pygame-ce's wheel, and a lock file for both wheels."""

import base64
import hashlib
import json
import pathlib
import sys
import zipfile

version, abi, platform = sys.argv[1:]
tag, info = f"{abi}-{abi}-{platform}", f"pygame_ce-{version}.dist-info"
source, dist = pathlib.Path("pygame/src_py"), pathlib.Path("dist")

files = {
    f"pygame/{path.relative_to(source)}": path.read_bytes()
    for pattern in ("*.py", "_sdl2/__init__.py", "pygame_icon.bmp")
    for path in sorted(source.glob(pattern))
}
files[f"pygame/base.cpython-{abi[2:]}-wasm32-emscripten.so"] = pathlib.Path("base.so").read_bytes()
files[f"{info}/METADATA"] = pathlib.Path("pygame/PKG-INFO").read_bytes()
files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
record = [f"{info}/RECORD,,\n"]
for name, data in files.items():
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    record.append(f"{name},sha256={digest},{len(data)}\n")
files[f"{info}/RECORD"] = "".join(record).encode()
with zipfile.ZipFile(dist / f"pygame_ce-{version}-{tag}.whl", "w") as wheel:
    for name, data in files.items():
        wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)

lock = json.loads(pathlib.Path("pyodide/pyodide-lock.json").read_text())
packages = {}
for path in sorted(dist.glob("*.whl")):
    name, wheel_version = path.name.split("-")[:2]
    name = name.replace("_", "-")
    packages[name] = lock["packages"][name] | {
        "file_name": path.name,
        "version": wheel_version,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
    }
(dist / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": packages}, indent=1))
