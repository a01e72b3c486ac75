@echo off
rem Double-click this to open affray in a browser. With arguments, it is the `affray` command.
setlocal
if not exist "%~dp0scripts\run" goto zipped

rem Each candidate is run, as the Microsoft Store puts a python.exe on the path that is no Python.
rem No brackets from here on: one in a folder's name would close them.
set "found=py -3"
call :try
if "%errorlevel%"=="0" goto run
set "found=python"
call :try
if "%errorlevel%"=="0" goto run
set "found=python3"
call :try
if "%errorlevel%"=="0" goto run

echo affray needs Python 3.11 or later, and this computer has none, or an older one.
echo Install it from https://www.python.org/downloads/ and then open this file again.
set "code=1"
goto failed

:try
call %found% -I -c "import sys; sys.exit(sys.hexversion // 65536 not in range(0x30B, 0x400))" <nul >nul 2>nul
exit /b %errorlevel%

:zipped
echo This file needs the rest of affray's folder beside it.
echo Right-click the zip file, choose Extract All, and open the affray.cmd in the new folder.
set "code=1"
goto failed

:run
if not "%~1"=="" goto command
rem A second cmd comes back even from a Python that is itself a batch file.
pushd "%~dp0"
cmd /d /c %found% scripts\run serve
set "code=%errorlevel%"
popd
if "%code%"=="0" exit /b 0
rem 130 is Ctrl-C.
if "%code%"=="130" exit /b 0
goto failed

:command
%found% "%~dp0scripts\run" %*
exit /b %errorlevel%

:failed
if "%~1"=="" pause
exit /b %code%
