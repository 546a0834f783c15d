import socket
import subprocess
import sys


def test_a_missing_extra_gets_the_install_command(project):
    script = "import sys; sys.modules['nicegui'] = None; import evo.ui; evo.ui.main([])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[ui]"' in done.stderr


def test_a_port_in_use_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"--port {port}" in project.evo("ui", "--port", port, code=2).stderr
