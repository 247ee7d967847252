# PyInstaller recipe. From the checkout:
#     uv run --with pyinstaller pyinstaller packaging/newsfilter.spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

checkout = Path(SPECPATH).parent
analysis = Analysis(
    [str(checkout / "newsfilter_app" / "__main__.py")],
    pathex=[str(checkout)],
    datas=[
        (str(checkout / "resources"), "newsfilter_app/resources"),
        (str(checkout / "newsfilter_app" / "store" / "schema"), "newsfilter_app/store/schema"),
        *collect_data_files("trafilatura"),
    ],
    # Commands, jobs and accounts are named as text.
    hiddenimports=[*collect_submodules("newsfilter_app"), *collect_submodules("huggingface_hub")],
    excludes=["hypothesis", "mypy", "pytest", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="newsfilter")
COLLECT(program, analysis.binaries, analysis.datas, name="newsfilter")
