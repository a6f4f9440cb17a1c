FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libfmt-dev nlohmann-json3-dev
# ClusterFuzzLite's build context is the checkout. OSS-Fuzz's is a folder of its own, with copies of
# this file and project.yaml.
COPY . $SRC/tenure
WORKDIR $SRC/tenure
RUN [ -d .clusterfuzzlite ] || { url=$(sed -n 's/^main_repo: //p' project.yaml) && \
    find . -mindepth 1 -delete && git clone --depth 1 "$url" .; }
RUN cp .clusterfuzzlite/build.sh $SRC/
