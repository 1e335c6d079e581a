#!/usr/bin/env bash
# Submits a job with the Spark settings in conf/. Options given here win over those settings.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

export LC_ALL=C.UTF-8  # Java decodes arguments and file names by the locale

fail() { echo "$1" >&2; exit 2; }
usage="Usage: $0 standalone|yarn|kubernetes run|spark_half|driver_half [SPARK OPTIONS] -- INPUT... --out DIR"
(($# > 2)) || fail "$usage"
cluster=$1 job=$root/jobs/$2.py
[[ -f $root/conf/spark-$cluster.conf && -f $job ]] || fail "$usage"
shift 2
given=()
while (($#)) && [[ $1 != -- ]]; do given+=("$1"); shift; done
(($#)) || fail "$usage"
shift
arguments=("$@")

options=(--properties-file "$root/conf/spark-$cluster.conf" --load-spark-defaults)
if [[ " $* " == *[\ =]s3a://* ]]; then
  options+=(--extra-properties-file "$root/conf/s3a.conf")
fi
if [[ $cluster != kubernetes ]]; then  # there the image holds the environment
  archive=${SEMMAP_ARCHIVE:-$root/dist/environment.tar.gz}
  [[ $archive == *://* || -f $archive ]] || fail "Pack the environment first: python deploy/pack.py $archive"
  options+=(--archives "$archive#environment")
  export PYSPARK_PYTHON=./environment/bin/python
  export PYSPARK_DRIVER_PYTHON=${PYSPARK_DRIVER_PYTHON:-$(command -v python3)}
fi

if [[ " ${given[*]} " =~ (--deploy-mode[\ =]|spark.submit.deployMode=)cluster ]]; then
  [[ $cluster == yarn ]] || fail "Cluster deploy mode needs yarn; on $cluster the driver runs where you submit."
  # The driver runs in a container, so it needs the packed Python and copies of its local files.
  if finder=$(command -v find_spark_home.py); then  # pip's spark-submit would ask the packed Python
    SPARK_HOME=$(python3 "$finder") && export SPARK_HOME
  fi
  unset PYSPARK_DRIVER_PYTHON
  options+=(--conf "spark.yarn.appMasterEnv.PYSPARK_PYTHON=$PYSPARK_PYTHON")
  files=() arguments=()
  while (($#)); do
    if [[ $1 =~ ^(--(nouns|verbs|config|corrections))(=(.*))?$ ]]; then
      option=${BASH_REMATCH[1]} path=${BASH_REMATCH[4]}
      [[ $1 == *=* ]] || { shift; path=${1:-}; }
      [[ -f $path && $path != *[,#]* ]] || fail "In cluster mode, $option needs a file without , or # in its path: $path"
      name=${#files[@]}-${path##*/}
      files+=("$path#$name") arguments+=("$option" "$name")
    else
      arguments+=("$1")
    fi
    shift
  done
  for index in "${!given[@]}"; do  # spark-submit keeps only the last --files
    [[ ${given[index]} != --files ]] || files+=("${given[index + 1]}")
    [[ ${given[index]} != --files=* ]] || files+=("${given[index]#*=}")
  done
  ((${#files[@]} == 0)) || given+=(--files "$(IFS=,; echo "${files[*]}")")
fi
exec spark-submit "${options[@]}" "${given[@]}" "$job" "${arguments[@]}"
